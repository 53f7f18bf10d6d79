"""Runs the manual's examples. docs/testing.md describes the comments that mark them."""

import re
import subprocess
import textwrap

import pytest
import yaml
from harness.system import PATIENCE, ROOT, belay_binary

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
FENCE = r"```(?P<language>\w*)\n(?P<fenced>(?s:.*?))```"
MARK = re.compile(
    rf"^<!-- (?P<verb>\w+)(?:: (?P<argument>.+))? -->\n+(?:{FENCE}|(?P<indented>(?:    .*\n)+))?",
    re.M,
)


def page_id(page):
    return page.name


def marked_pages():
    for page in PAGES:
        verbs = {mark["verb"] for mark in MARK.finditer(page.read_text())}
        if verbs:
            needs = [pytest.mark.plugins] if "use" in verbs else []
            yield pytest.param(page, marks=needs, id=page.name)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def run(project, script):
    """In a session with prompts, the other lines are its output."""
    commands = re.findall(r"^\$ (.*)", script, re.M)
    done = subprocess.run(
        ["bash", "-eux", "-o", "pipefail", "-c", "\n".join(commands) or script],
        cwd=project.path,
        env=project.env | {"PATH": f"{belay_binary().parent}:{project.env['PATH']}"},
        input="typed by the reader",
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        start_new_session=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("page", marked_pages())
def test_the_marked_examples_work(page, project, request):
    project.use_passphrase()
    for mark in MARK.finditer(page.read_text()):
        verb, argument = mark["verb"], mark["argument"]
        block = textwrap.dedent(mark["fenced"] or mark["indented"] or "")
        if verb == "use":
            request.getfixturevalue(argument)
        elif verb == "example":
            project.copy_example(argument)
        elif verb == "save" and argument == "Pulumi.yaml":
            project.program(block)
        elif verb == "save":
            project.write(argument, block)
        else:
            assert verb == "run" and (argument or block), mark[0]
            run(project, argument or block)


@pytest.mark.parametrize("page", PAGES, ids=page_id)
def test_yaml_is_well_formed_and_links_lead_somewhere(page):
    text = page.read_text()
    for block in re.finditer(FENCE, text):
        if block["language"] == "yaml":
            assert yaml.safe_load(block["fenced"])
    for link, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", re.sub(FENCE, "", text)):
        target = page.parent / link if link else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), f"{link}#{anchor}"
