"""What is particular to s3://: signing, credentials, and stores and networks that misbehave."""

import json
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from harness.buckets import S3
from harness.checkpoints import CHECKPOINT, JOURNAL, LOCKS, latest, names, open_operations
from harness.moto import KEY
from harness.relay import Relay, error, is_signed
from harness.resources import file

ROLE = "arn:aws:iam::123456789012:role/deployer"
TEMPORARY = {"AccessKeyId": "found", "SecretAccessKey": KEY, "Expiration": "2999-01-01T00:00:00Z"}


@pytest.fixture
def bucket(project, moto):
    bucket = S3(moto)
    project.env |= bucket.env
    project.resources({"a": file("a"), "b": file("b", dependsOn=["${a}"])})
    return bucket


@pytest.fixture
def relay(project, moto, bucket):
    with closing(Relay(moto.url, KEY)) as relay:
        project.env["AWS_ENDPOINT_URL"] = relay.url
        yield relay


@pytest.fixture
def keyless(project, relay):
    del project.env["AWS_ACCESS_KEY_ID"], project.env["AWS_SECRET_ACCESS_KEY"]
    return project


def is_batch(request):
    return request.method == "PUT" and JOURNAL in request.path


def is_conditional(request):
    return "If-Match" in request.headers or "If-None-Match" in request.headers


def write_aws_file(project, name, text):
    folder = Path(project.env["HOME"], ".aws")
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(text)


def signer(project, relay):
    """The key and the token with which belay reads the state."""
    project.run("state", "ls")
    headers = relay.requests[-1].headers
    return headers["Authorization"].split("=")[1].split("/")[0], headers["x-amz-security-token"]


def assert_settled(bucket):
    assert names(latest(bucket)["resources"]) == ["a", "b"]
    assert open_operations(latest(bucket)) == bucket.keys(LOCKS) == bucket.keys(JOURNAL) == []


def test_steps_share_batches_and_do_not_rewrite_the_checkpoint(project, bucket, relay):
    project.run("stack", "init", "dev")
    project.resources({f"f{number}": file(f"f{number}") for number in range(60)})
    relay.requests.clear()
    project.up()
    checkpoints = [r for r in relay.requests if r.method == "PUT" and r.path.endswith(CHECKPOINT)]
    batches = list(filter(is_batch, relay.requests))
    assert len(checkpoints) == 1 and len(batches) < 60
    assert all(map(is_conditional, checkpoints + batches))
    assert len(names(latest(bucket)["resources"])) == 60


def test_a_cut_network_leaves_the_lock_and_every_open_operation(project, bucket, relay):
    project.env["AWS_MAX_ATTEMPTS"] = "1"
    relay.answer = lambda request: None if (project.path / "b").exists() else relay.forward(request)
    assert "stays locked" in project.run("up", "--yes", status=1).stderr
    assert len(bucket.keys(LOCKS)) == 1

    relay.answer = relay.forward
    seen = project.deployment()
    assert (names(seen["resources"]), open_operations(seen)) == (["a"], ["b"])
    project.run("stack", "unlock", "--yes")
    assert (open_operations(latest(bucket)), bucket.keys(LOCKS)) == (["b"], [])


def test_a_result_that_could_not_be_sent_goes_with_the_next_batch(project, bucket, relay):
    project.env["AWS_MAX_ATTEMPTS"] = "1"
    failures = [error(503, "SlowDown")]
    relay.answer = lambda request: (
        failures.pop() if failures and (project.path / "b").exists() else relay.forward(request)
    )
    project.up(status=1)
    assert_settled(bucket)


@pytest.mark.slow
def test_lost_answers_and_passing_errors_are_tried_again(project, bucket, relay):
    troubles = [error(503, "SlowDown"), error(409, "ConditionalRequestConflict")]
    seen = set()

    def answer(request):
        if troubles and is_batch(request):
            return troubles.pop()
        forwarded = relay.forward(request)
        is_first = is_conditional(request) and request.body not in seen
        seen.add(request.body)
        return None if is_first else forwarded

    relay.answer = answer
    project.up()
    assert_settled(bucket)


@pytest.mark.parametrize("refusal", ["NotImplemented", "PreconditionFailed"])
def test_a_store_without_conditions_or_bulk_deletes_serves(project, bucket, relay, refusal):
    def answer(request):
        if refusal == "PreconditionFailed" and "If-Match" in request.headers:
            return error(412, refusal)
        if refusal == "NotImplemented" and (is_conditional(request) or request.method == "POST"):
            return error(501, refusal)
        return relay.forward(request)

    relay.answer = answer
    project.up()
    assert_settled(bucket)


def test_listings_are_paged(project, bucket, relay):
    project.up()
    project.destroy()

    def answer(request):
        verdict = relay.forward(request)
        request.path += "&max-keys=2"
        return (
            relay.pass_on(request) if "list-type" in request.path and verdict[0] == 200 else verdict
        )

    relay.answer = answer
    assert len(project.history()) == 2
    assert any("continuation-token" in request.path for request in relay.requests)


def test_an_error_in_a_200_is_no_durable_write(project, bucket, relay):
    project.env["AWS_MAX_ATTEMPTS"] = "2"
    relay.answer = lambda r: error(200, "InternalError") if is_batch(r) else relay.forward(r)
    assert "InternalError" in project.run("up", "--yes", status=1).stderr
    assert not (project.path / "a").exists()

    troubles = [error(200, "InternalError")]
    relay.answer = lambda r: troubles.pop() if troubles and is_batch(r) else relay.forward(r)
    project.up()
    assert_settled(bucket)


@pytest.mark.parametrize("variable", ["AWS_CA_BUNDLE", "SSL_CERT_FILE"])
def test_a_private_authority_is_trusted_only_when_named(project, bucket, moto, variable):
    pem = project.path / "own.pem"
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=own"
    options = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", pem, "-out", pem]
    subprocess.run(make.split() + options, check=True, capture_output=True)
    with closing(Relay(moto.url, KEY, pem)) as relay:
        project.env["AWS_ENDPOINT_URL"] = relay.url
        assert "certificate" in project.run("state", "ls", status=1).stderr
        project.env[variable] = str(pem)
        project.run("state", "ls")


def test_an_error_that_quotes_the_request_is_cut_short(project, relay):
    body = b"<Error><Code>Bad</Code><Message>No.\nx-amz-security-token:canary</Message></Error>"
    relay.answer = lambda request: (403, {}, body)
    complaint = project.run("state", "ls", status=1).stderr
    assert "Bad: No." in complaint and "canary" not in complaint


def test_keys_are_found_under_their_older_names(keyless, relay):
    keyless.env |= {"AWS_WEB_IDENTITY_TOKEN_FILE": "token"}
    assert "needs AWS_ROLE_ARN" in keyless.run("state", "ls", status=1).stderr
    keyless.env |= {"AWS_ACCESS_KEY": "older", "AWS_SECRET_KEY": KEY}
    assert signer(keyless, relay)[0] == "older"


@pytest.mark.parametrize(
    "moved",
    [
        error(301, "PermanentRedirect", **{"x-amz-bucket-region": "eu-west-1"}),
        (400, {}, b"<Error><Region>eu-west-1</Region></Error>"),
    ],
    ids=["header", "body"],
)
def test_the_buckets_region_is_followed(project, relay, moved):
    relay.answer = lambda r: (
        relay.forward(r) if "/eu-west-1/" in r.headers["Authorization"] else moved
    )
    assert project.plan().changes == {"a": "create", "b": "create"}


def test_the_bucket_goes_in_the_hosts_name_unless_told_otherwise(project, relay):
    """libcurl takes any name under localhost for loopback."""
    endpoint = relay.url.replace("127.0.0.1", "s3.localhost")
    relay.answer = lambda request: error(403, "AccessDenied")
    for flag, host, path in ("false", "state.s3.", "/p/"), ("true", "s3.", "/state/p/"):
        url = f"s3://state/p?endpoint={endpoint}&s3ForcePathStyle={flag}"
        assert "AccessDenied" in project.run("preview", "--backend", url, status=1).stderr
        request = relay.requests[-1]
        assert request.headers["Host"].startswith(host) and request.path.startswith(path)
        assert is_signed(request, KEY)


def test_no_failure_passes_for_an_empty_state(project, relay):
    assert "NoSuchBucket" in project.run("preview", "--backend", "s3://missing", status=1).stderr
    assert '"kmskeyid"' in project.run("preview", "--backend", "s3://b?kmskeyid=1", status=1).stderr
    relay.secret = "another"
    assert "SignatureDoesNotMatch" in project.run("preview", status=1).stderr
    relay.answer = lambda r: (200, {}, b"<html/>") if "list-type" in r.path else relay.pass_on(r)
    assert "not a listing" in project.run("preview", status=1).stderr


def test_a_server_in_the_place_of_the_bucket_is_refused(project, relay):
    url = relay.url.replace("http:", "s3:") + "/state"
    assert "?endpoint=" in project.run("preview", "--backend", url, status=1).stderr
    assert relay.requests == []


def test_the_urls_parameters_beat_the_environment(project, bucket, relay, moto):
    project.env["AWS_ENDPOINT_URL"] = moto.url
    write_aws_file(
        project,
        "credentials",
        f"\ufeff; keys\r\n[ops]\r\naws_access_key_id = ops # mine\r\n"
        f"aws_secret_access_key={KEY}\r\naws_session_token = a/b+c==\r\n",
    )
    host = relay.url.removeprefix("http://")
    project.env["PULUMI_BACKEND_URL"] += (
        f"?endpoint={host}&disableSSL=true&profile=ops&region=eu-north-1"
    )
    assert signer(project, relay) == ("ops", "a/b+c==")
    assert "/eu-north-1/" in relay.requests[-1].headers["Authorization"]


def test_a_credential_process_is_run_again_as_its_keys_expire(keyless, relay):
    write_aws_file(keyless, "config", "[profile ci]\ncredential_process = echo >> runs; cat keys\n")
    keyless.env["AWS_PROFILE"] = "ci"
    keyless.write("keys", json.dumps(TEMPORARY | {"SessionToken": "t"}))
    assert signer(keyless, relay) == ("found", "t")
    assert keyless.read("runs") == "\n"
    keyless.write("keys", json.dumps(TEMPORARY | {"Expiration": "2000-01-01T00:00:00Z"}))
    keyless.run("state", "ls")
    assert len(keyless.read("runs")) > 2


def test_a_credential_process_has_the_terminal_before_the_tui_does(keyless, terminal):
    keyless.write("keys", json.dumps(TEMPORARY))
    keyless.write("ask", "sleep 0.1; echo Code: >/dev/tty; read code </dev/tty; cat keys")
    write_aws_file(keyless, "config", "[default]\ncredential_process = sh ask\n")
    terminal.start("preview")
    assert "Graph" not in terminal.wait_for("Code:")
    terminal.type("123456\r")
    terminal.wait_for("planned in")


@pytest.mark.parametrize("action", ["AssumeRole", "AssumeRoleWithWebIdentity"])
def test_a_role_is_assumed(keyless, relay, action):
    if action == "AssumeRole":
        write_aws_file(
            keyless,
            "config",
            f"[default]\nrole_arn = {ROLE}\nsource_profile = base\n"
            f"[profile base]\naws_access_key_id = base\naws_secret_access_key = {KEY}\n",
        )
    else:
        keyless.write("token", "a.b.c\n")
        keyless.env |= {"AWS_ROLE_ARN": ROLE, "AWS_WEB_IDENTITY_TOKEN_FILE": "token"}

    def answer(request):
        reply = (relay.pass_on if b"WebIdentityToken=a.b.c" in request.body else relay.forward)(
            request
        )
        if f"Action={action}&".encode() in request.body:
            relay.secret = reply[2].decode().split("SecretAccessKey>")[1].removesuffix("</")
        return reply

    relay.answer = answer
    key, token = signer(keyless, relay)
    assert key.startswith("ASIA") and token


def test_a_containers_agent_gives_keys(keyless, relay):
    keyless.write("token", "open sesame\n")
    keyless.env["AWS_CONTAINER_CREDENTIALS_FULL_URI"] = f"{relay.url}/agent"
    keyless.env["AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE"] = "token"
    keys = (200, {}, json.dumps(TEMPORARY | {"Token": "t"}).encode())
    relay.answer = lambda r: (
        keys if r.headers["Authorization"] == "open sesame" else relay.forward(r)
    )
    assert signer(keyless, relay) == ("found", "t")


def test_instance_metadata_gives_keys_unless_it_is_disabled(keyless, relay):
    roles = "/latest/meta-data/iam/security-credentials/"
    pages = {
        ("PUT", "/latest/api/token", None): "session",
        ("GET", roles, "session"): "runner",
        ("GET", roles + "runner", "session"): json.dumps(TEMPORARY | {"Token": "t"}),
    }

    def answer(request):
        page = pages.get(
            (request.method, request.path, request.headers["X-aws-ec2-metadata-token"])
        )
        return (200, {}, page.encode()) if page else relay.forward(request)

    relay.answer = answer
    keyless.env["AWS_EC2_METADATA_SERVICE_ENDPOINT"] = relay.url
    assert "no AWS credentials" in keyless.run("state", "ls", status=1).stderr
    assert relay.requests == []
    keyless.env["AWS_EC2_METADATA_DISABLED"] = "false"
    assert signer(keyless, relay) == ("found", "t")


def test_sso_gets_the_way_round(keyless):
    write_aws_file(keyless, "config", "[default]\nsso_session = work\n")
    assert "export-credentials" in keyless.run("state", "ls", status=1).stderr
