"""What `belay review` makes of files as people save them, and `--markdown`."""

import gzip
import json
import random
import re

import pytest
from harness.plans import change, recorded, review, review_text, tofu_plan
from harness.resources import file

SECRETIVE = recorded("tofu/sensitive-values")
SOURCES = {
    "tofu": json.dumps(
        json.loads(tofu_plan(change("a.é", "create", None, {"名": "😀" * 20000}))),
        indent=1,
        ensure_ascii=False,
    ),
    "events": recorded("pulumi/events"),
}


def review_bytes(project, content, status=0):
    (project.path / "plan").write_bytes(content)
    return project.run("review", "plan", status=status)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("name", SOURCES)
def test_a_byte_order_mark_and_crlf_change_nothing(project, name, encoding):
    saved = ("\ufeff" + SOURCES[name].replace("\n", "\r\n")).encode(encoding)
    assert (
        review_bytes(project, saved).stdout == review_bytes(project, SOURCES[name].encode()).stdout
    )


BAD = {
    "empty": b"",
    "cut short": SECRETIVE[: SECRETIVE.index("CANARY") + 7].encode(),
    "not JSON from line 2": b'{"a":\n CANARY}',
    "not JSON;": b"OpenTofu will perform the following CANARY",
    "no byte order mark": SECRETIVE.encode("utf-16-le"),
    "gzip": gzip.compress(SECRETIVE.encode()),
    "nested more than 200": b"[" * 100000,
    "second JSON document": SECRETIVE.encode() * 2,
    "state, not a plan": b'{"version": 4, "lineage": "CANARY"}',
    "log of `plan -json`": b'{"@level": "info", "@message": "CANARY"}\n',
    "not a plan of": b'{"name": "CANARY"}',
    "format_version is not": b'{"format_version": "2.0-CANARY", "resource_changes": []}',
    "lacks its address": b'{"format_version": "1.2", "resource_changes": [{"type": "CANARY"}]}',
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_file_names_the_cause_and_is_never_quoted(project, cause):
    result = review_bytes(project, BAD[cause], status=1)
    assert cause in result.stderr
    assert "CANARY" not in result.stdout + result.stderr


def test_outside_a_project_it_asks_for_a_file(project):
    assert "name a FILE" in project.run("review", status=2).stderr


def places(value):
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    for key in keys:
        yield value, key
        yield from places(value[key])


@pytest.mark.parametrize(
    "name", ["tofu/modules-for-each-count-cascade", "tofu/aws-drift-with-refresh", "pulumi/preview"]
)
def test_a_plan_with_values_of_the_wrong_kind_never_crashes(project, name):
    chance = random.Random(name)
    for _ in range(15):
        document = json.loads(recorded(name))
        spots = list(places(document))
        for parent, key in chance.sample(spots, 25):
            parent[key] = chance.choice([None, True, -1, "", "module.", ["a.b"], {"a": [1]}, []])
        result = project.run("review", "-", stdin=json.dumps(document), status=None)
        assert result.returncode in (0, 1, 3) and "CRITICAL" not in result.stderr, result.stderr


def test_the_json_of_a_review_opens_again(project):
    plan = review(project, recorded("tofu/modules-for-each-count-cascade"))
    assert review(project, json.dumps(plan)) == plan


def test_one_key_lists_the_deletes_among_imports_and_forgets(project, terminal):
    changes = [change(f"a.import{n}", "no-op", {}, {}, importing={"id": "x"}) for n in range(1500)]
    changes += [change(f"a.forget{n}", "forget", {}) for n in range(1500)]
    changes[1000:1000] = [change(f"a.doomed{n}", "delete", {}) for n in range(123)]
    project.write("plan.json", tofu_plan(*changes))
    terminal.start("review", "plan.json", size=(120, 300))
    terminal.wait_for("123 delete")
    terminal.press("L")
    rows = re.compile(r"a\.(\w+) +a\b")
    doomed = {f"doomed{n}" for n in range(123)}
    terminal.wait_until(lambda screen: set(rows.findall(screen)) == doomed, "only the deletes")
    terminal.press("L")
    terminal.wait_until(lambda screen: set(rows.findall(screen)) - doomed, "the rest again")


def test_markdown_has_roots_hazards_and_folded_diffs(project):
    text = review_text(project, recorded("tofu/aws-vpc-cidr-cascade"), "--markdown")
    assert re.findall("^### (.*)", text, re.MULTILINE) == ["Hazards", "Root causes", "Resources"]
    assert "**11 replaces**: <code>aws_vpc.main.cidr_block" in text
    assert text.count("<details>") == text.count("</details>") == 12


def test_markdown_keeps_users_text_as_text(project):
    hostile = "</details><img src=x> @all [a](b) ```` \x1b[2J\n# heading"
    source = tofu_plan(
        change(f"a.a[{json.dumps(hostile)}]", "delete create", {"v": "a"}, {"v": hostile})
    )
    text = review_text(project, source, "--markdown")
    prose = re.sub(r"^(`{5,})diff\n.*?^\1$", "", text, flags=re.MULTILINE | re.DOTALL)
    assert not re.search(r"<img|@all|\[a\]|```|^# ", prose, re.MULTILINE)
    assert prose.count("</details>") == 1
    assert "\x1b" not in text


def test_markdown_fits_a_comment(project):
    source = tofu_plan(
        *(change(f"a.n{n}", "delete create", {"v": 1}, {"v": 2}) for n in range(500))
    )
    text = review_text(project, source, "--markdown")
    assert len(text) < 65536
    assert re.search(r"and \d+ more", text)


def test_markdown_serves_belays_own_plans(project):
    project.resources({"note": file("a", "b")})
    assert "note  local:File  will be created" in project.run("preview", "--markdown").stdout
