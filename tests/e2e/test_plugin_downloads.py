"""Downloading plugins and locking them, against a mirror on loopback."""

import os
import shutil
import tarfile
from contextlib import closing
from pathlib import Path

import pytest
import yaml
from harness.registry import ARCH, OTHER_PLATFORM, PLATFORM, Registry, sha256, tarred, zipped
from harness.system import wait_until

LOCK = "belay.lock.yaml"
ASSET = f"pulumi-resource-toy-v1.2.0-linux-{ARCH}.tar.gz"
GITHUB = "github.com/pulumi/pulumi-toy/releases/download/v1.2.0"
TOY = tarred({"pulumi-resource-toy": "toy"})


@pytest.fixture
def registry(project):
    with closing(Registry()) as server:
        server.connect(project)
        project.resources({})
        yield server


def toy(text):
    return zipped({"terraform-provider-toy_v1": text, "LICENSE": "free"})


def real_null():
    """The null provider, behind a script, so that the archive is small."""
    root = Path(os.environ["BELAY_PLUGIN_PATH"].split(":")[0])
    (program,) = root.glob("*/hashicorp/null/*/*/terraform-provider-null*")
    return zipped({"terraform-provider-null": f"#!/bin/sh\nexec '{program}'\n"})


def install(project, *args):
    plugins = project.json("plugin", "install", "--json", *args)
    return [f"{plugin['name']} {plugin['version']}" for plugin in plugins]


def refusal(project, *args):
    message = project.run("plugin", "install", *args, status=1).stderr
    assert installed(project) == []
    return message


def installed(project):
    return project.json("plugin", "ls", "--json")


def lock(project):
    return yaml.safe_load(project.read(LOCK))


def forget_downloads(project):
    shutil.rmtree(project.env["HOME"])


@pytest.mark.plugins
def test_first_use_downloads_and_later_plans_keep_to_the_lock(project, registry):
    archive = real_null()
    registry.publish("hashicorp/null", "3.1.0", archive)
    project.use_passphrase()
    project.resources({"thing": {"type": "null_resource"}})
    assert project.up().steps() == ["create:thing"]
    pin = lock(project)["hashicorp/null"]["3.1.0"]
    assert pin["archives"] == {PLATFORM: sha256(archive), OTHER_PLATFORM: "1" * 64}

    registry.publish("hashicorp/null", "3.2.0", archive)
    forget_downloads(project)
    before = project.read(LOCK)
    assert project.plan().changes == {}
    assert [plugin["version"] for plugin in installed(project)] == ["3.1.0"]
    assert project.read(LOCK) == before
    registry.requests.clear()
    project.plan()
    assert registry.requests == []

    assert install(project, "--upgrade") == ["hashicorp/null 3.2.0"]
    forget_downloads(project)
    assert project.destroy().steps() == ["delete:thing"]
    assert list(lock(project)["hashicorp/null"]) == ["3.2.0"]


def test_the_newest_version_that_fits_and_can_run_is_chosen(project, registry):
    for version in ("1.9.0", "1.10.0", "1.11.0-beta1", "2.0.0", "1.12.0+/../x"):
        registry.publish("acme/toy", version, toy(version))
    registry.publish("acme/toy", "1.13.0", toy("future"), protocol="7.0")
    assert install(project, "acme/toy", "~> 1.2") == ["acme/toy 1.10.0"]
    (plugin,) = installed(project)
    assert plugin["locked"] and plugin["kind"] == "terraform"
    assert Path(plugin["path"]).read_text() == "1.10.0"
    assert "1.10.0" in project.run("plugin", "ls").stdout

    message = project.run("plugin", "install", "acme/toy", "~> 2.0", status=1).stderr
    assert "pins acme/toy at 1.10.0" in message and "--upgrade" in message
    assert install(project, "acme/toy", "~> 2.0", "--upgrade") == ["acme/toy 2.0.0"]
    assert list(lock(project)["acme/toy"]) == ["2.0.0"]
    forget_downloads(project)
    assert install(project) == ["acme/toy 2.0.0"]


def test_what_the_registry_lacks_is_named(project, registry):
    registry.publish("acme/toy", "1.0.0", toy("one"))
    assert "has no such provider" in refusal(project, "acme/typo")
    assert "its newest is 1.0.0" in refusal(project, "acme/toy", ">= 2")
    assert "has no such version" in refusal(project, "acme/toy", "2.0.0")
    registry.put_json("modules.test/.well-known/terraform.json", {"modules.v1": "/m/"})
    assert "modules.test has no provider registry" in refusal(project, "modules.test/acme/toy")


def test_links_are_relative_to_where_a_redirect_ends(project, registry):
    registry.publish("acme/toy", "1.0.0", toy("one"), host="real.test")
    registry.redirects["alias.test/.well-known/terraform.json"] = "/real.test/services.json"
    registry.put_json("real.test/services.json", {"providers.v1": "v1/providers/"})
    assert install(project, "alias.test/acme/toy") == ["alias.test/acme/toy 1.0.0"]


def test_an_archive_that_differs_from_any_hash_is_refused(project, registry):
    registry.files[registry.publish("acme/toy", "1.0.0", toy("one"))] = toy("swapped")
    assert "but its publisher says" in refusal(project, "acme/toy")
    registry.publish("acme/toy", "1.0.0", toy("one"), shasum="0" * 64)
    assert "SHA256SUMS disagree" in refusal(project, "acme/toy")
    assert not (project.path / LOCK).exists()

    registry.publish("acme/toy", "1.0.0", toy("one"))
    install(project, "acme/toy")
    forget_downloads(project)
    registry.publish("acme/toy", "1.0.0", toy("released again"))
    assert f"but {LOCK} says" in refusal(project)


def test_a_plugin_that_changed_on_disk_is_not_run(project, registry):
    registry.publish("hashicorp/toy", "1.0.0", toy("one"))
    install(project, "tf-toy")
    Path(installed(project)[0]["path"]).write_text("#!/bin/sh\ntouch ran\n")
    project.resources({"thing": {"type": "toy_thing"}})
    message = project.run("preview", status=1).stderr
    assert f"is not the hashicorp/toy 1.0.0 that {LOCK} pins" in message
    assert not (project.path / "ran").exists()


def test_a_bad_lock_file_is_named_and_kept(project, registry):
    text = f"acme/toy:\n  1.0.0:\n    archives: {{{PLATFORM}: abc}}\n"
    project.write(LOCK, text)
    assert f"{LOCK}:3:" in project.run("plugin", "install", "acme/toy", status=1).stderr
    assert project.read(LOCK) == text and registry.requests == []


def test_downloads_can_be_turned_off(project, registry):
    registry.publish("acme/toy", "1.0.0", toy("one"))
    project.env["BELAY_PLUGIN_DOWNLOADS"] = "off"
    assert "BELAY_PLUGIN_DOWNLOADS" in refusal(project, "acme/toy")
    assert registry.requests == []


def test_plain_http_is_for_loopback_only(project, registry):
    # The proxy keeps the request on this machine even if the rule were broken.
    project.env["http_proxy"] = registry.url
    registry.publish("acme/toy", "1.0.0", toy("one"), download_url="http://releases.test/toy.zip")
    assert "plain HTTP is allowed only on loopback" in refusal(project, "acme/toy")
    registry.redirects[registry.publish("acme/toy", "1.0.0", toy("one"))] = "http://releases.test/x"
    assert "plain HTTP is allowed only on loopback" in refusal(project, "acme/toy")


def entry(name, **fields):
    info = tarfile.TarInfo(name)
    for field, value in fields.items():
        setattr(info, field, value)
    return info


def test_a_bad_archive_installs_nothing_and_writes_nothing_outside(project, registry, tmp_path):
    program = {"pulumi-resource-toy": "toy"}
    outside = str(tmp_path / "escaped")
    for archive, cause in (
        (tarred(program | {"../../../escaped": "x"}), "outside its folder"),
        (tarred(program | {outside: "x"}), "outside its folder"),
        (zipped(program | {"a/../../../../escaped": "x"}), "outside its folder"),
        (tarred(program, entry("a", type=tarfile.SYMTYPE, linkname=outside)), "neither a file"),
        (tarred(program, entry("a", type=tarfile.LNKTYPE, linkname=outside)), "neither a file"),
        (tarred(program, entry("huge", size=5 << 30)), "more than 4096 MiB"),
        (tarred({"README": "x"}), "has no pulumi-resource-toy"),
        (TOY[:40], "damaged"),
    ):
        registry.files[f"{GITHUB}/{ASSET}"] = archive
        assert cause in refusal(project, "toy", "1.2.0")
        assert not list(tmp_path.rglob("escaped")) and not list(tmp_path.rglob(".staging*"))


def test_several_belays_share_one_download_and_a_killed_one_leaves_no_plugin(project, registry):
    place = registry.publish("acme/toy", "1.0.0", toy("one"))
    registry.flowing.clear()
    with project.start("plugin", "install", "acme/toy") as victim:
        wait_until(lambda: place in registry.requests, lambda: "no download began")
        victim.kill()
    assert installed(project) == []

    racers = [project.start("plugin", "install", "acme/toy") for _ in range(4)]
    for racer in racers:
        assert "downloading acme/toy 1.0.0" in racer.stderr.readline()
    registry.flowing.set()
    for racer in racers:
        assert "1.0.0" in racer.communicate()[0] and racer.returncode == 0
    assert registry.requests.count(place) == 2
    assert list(lock(project)["acme/toy"]) == ["1.0.0"]


def test_a_pulumi_plugin_comes_from_github_or_else_from_pulumi(project, registry):
    latest = "api.github.com/repos/pulumi/pulumi-toy/releases/latest"
    registry.put_json(latest, {"tag_name": "v1.2.0"})
    registry.files[f"{GITHUB}/{ASSET}"] = TOY
    registry.files[f"{GITHUB}/pulumi-toy_1.2.0_checksums.txt"] = f"{'0' * 64}  {ASSET}\n".encode()
    assert "but its publisher says" in refusal(project, "toy")

    sums = f"{GITHUB}/pulumi-toy_1.2.0_checksums.txt"
    registry.redirects[sums] = f"/{sums}"
    assert "redirects more than" in refusal(project, "toy")

    del registry.files[sums], registry.redirects[sums]
    registry.files[f"get.pulumi.com/releases/plugins/{ASSET}"] = TOY
    del registry.files[f"{GITHUB}/{ASSET}"]
    folder = Path(project.env["HOME"], ".pulumi/plugins/resource-toy-v1.2.0")
    folder.mkdir()
    (folder / "pulumi-resource-toy").write_text("what Pulumi did not finish")
    Path(f"{folder}.partial").touch()
    assert install(project, "toy") == ["toy 1.2.0"]
    assert (folder / "pulumi-resource-toy").read_text() == "toy"
    assert lock(project)["toy"]["1.2.0"]["archives"] == {PLATFORM: sha256(TOY)}


@pytest.mark.parametrize(
    "url, place",
    [
        ("https://cdn.test/${NAME}/${VERSION}/${OS}/", "cdn.test/toy/1.2.0/linux"),
        ("github://api.github.com/acme", "github.com/acme/pulumi-toy/releases/download/v1.2.0"),
        ("github://api.github.com/acme/toys", "github.com/acme/toys/releases/download/v1.2.0"),
        ("gitlab://gitlab.test/42", "gitlab.test/api/v4/projects/42/releases/v1.2.0/downloads"),
    ],
)
def test_a_download_url_is_used_and_locked(project, registry, url, place):
    registry.files[f"{place}/{ASSET}"] = TOY
    assert install(project, "toy", "1.2.0", "--server", url) == ["toy 1.2.0"]
    forget_downloads(project)
    assert install(project) == ["toy 1.2.0"]


def test_a_download_urls_password_stays_out_of_the_lock_file(project, registry):
    registry.files[f"1.2.0%2Bb/{ASSET.replace('1.2.0', '1.2.0%2Bb')}"] = TOY
    url = registry.url + "/${VERSION}"
    install(project, "toy", "1.2.0+b", "--server", url.replace("//", "//ada:hunter2@"))
    assert lock(project)["toy"]["1.2.0+b"]["url"] == url


def test_a_program_can_give_the_download_url(project, registry):
    registry.files[f"cdn.test/{ASSET}"] = TOY
    options = {"version": "1.2.0", "pluginDownloadURL": "https://cdn.test"}
    for program in (
        {"resources": {"thing": {"type": "toy:index:Thing", "options": options}}},
        {"packages": {"toy": options}, "resources": {"thing": {"type": "toy:index:Thing"}}},
    ):
        project.program(program)
        project.run("preview", status=1)  # The toy is no real plugin.
        assert lock(project)["toy"]["1.2.0"]["url"] == "https://cdn.test"
        (project.path / LOCK).unlink()
        forget_downloads(project)


@pytest.mark.slow
def test_an_sdk_can_give_the_download_url(project, registry, sdk):
    registry.files[f"cdn.test/{ASSET}"] = TOY
    options = '{version: "1.2.0", pluginDownloadURL: "https://cdn.test"}'
    program = f'new pulumi.CustomResource("toy:index:Thing", "a", {{}}, {options});'
    sdk.either("node", node=program, python="")
    project.run("preview", status=1)
    assert lock(project)["toy"]["1.2.0"]["url"] == "https://cdn.test"


@pytest.mark.plugins
@pytest.mark.parametrize("flags", [(), ("--plain",)])
def test_a_terminal_shows_a_bar_that_leaves_no_trace(project, registry, terminal, flags):
    registry.publish("hashicorp/null", "3.1.0", real_null())
    project.resources({"thing": {"type": "null_resource"}})
    registry.flowing.clear()
    terminal.start("preview", *flags)
    terminal.wait_for("[=========", "MB of hashicorp/null 3.1.0")
    registry.flowing.set()
    assert "MB of" not in terminal.wait_for("null_resource")


def test_a_stalled_download_can_be_interrupted(project, registry, terminal):
    registry.publish("hashicorp/toy", "1.0.0", toy("one"))
    project.resources({"thing": {"type": "toy_thing"}})
    registry.flowing.clear()
    terminal.start("preview")
    terminal.wait_for("MB of hashicorp/toy")
    terminal.press("C-c")
    terminal.wait_exit()
    assert installed(project) == []
