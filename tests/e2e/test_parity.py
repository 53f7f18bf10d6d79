"""belay and OpenTofu plan the same actions and forcing properties for the same changes."""

import copy
import json
import re

import pytest
from harness.opentofu import as_module
from harness.resources import resource


def trust(service):
    statement = {"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": service}}
    return json.dumps({"Version": "2012-10-17", "Statement": [statement]})


# Each case is a program, and edits to it. An edit maps "name.property" to a new value or "name" to
# a new resource; None removes either. Each edit is planned against the unedited deployment.
CASES = {
    "random": (
        {
            "seed": resource("random_id", byte_length=4, keepers={"release": "1"}),
            "suffix": resource("random_string", length=8, keepers={"seed": "${seed.hex}"}),
            "pet": resource("random_pet", prefix="${suffix.result}"),
            "password": resource("random_password", length=16, special=False),
            "port": resource("random_integer", min=1024, max=2048),
        },
        [
            {"seed.keepers": {"release": "2"}},
            {"suffix.length": 9, "suffix.upper": False},
            {"password.special": None, "port.max": 4096},
            {"pet": None, "token": resource("random_uuid")},
        ],
    ),
    "local": (
        {
            "settings": resource("local_file", filename="settings.txt", content="one"),
            "sum": resource("local_file", filename="sum.txt", content="${settings.content_md5}"),
            "key": resource("local_sensitive_file", filename="key.txt", content="hidden"),
        },
        [
            {"settings.content": "two"},
            {"sum.filename": "digest.txt", "sum.file_permission": "0600"},
            {"key.content": "changed", "sum": None},
        ],
    ),
    "tls": (
        {
            "key": resource("tls_private_key", algorithm="ECDSA", ecdsa_curve="P256"),
            "certificate": resource(
                "tls_self_signed_cert",
                private_key_pem="${key.private_key_pem}",
                subject={"common_name": "shop.test"},
                validity_period_hours=48,
                allowed_uses=["server_auth"],
            ),
        },
        [
            {"key.ecdsa_curve": "P384"},
            {"certificate.early_renewal_hours": 2},
            {"certificate.subject": {"common_name": "store.test"}},
            {"certificate.allowed_uses": ["server_auth", "client_auth"]},
        ],
    ),
    "aws": (
        {
            "vpc": resource("aws_vpc", cidr_block="10.0.0.0/16"),
            "gateway": resource("aws_internet_gateway", vpc_id="${vpc.id}"),
            "subnet": resource("aws_subnet", vpc_id="${vpc.id}", cidr_block="10.0.1.0/24"),
            "group": resource("aws_security_group", name="web", vpc_id="${vpc.id}"),
            "rule": resource(
                "aws_vpc_security_group_ingress_rule",
                security_group_id="${group.id}",
                ip_protocol="tcp",
                from_port=443,
                to_port=443,
                cidr_ipv4="0.0.0.0/0",
            ),
            "role": resource("aws_iam_role", name="web", assume_role_policy=trust("ec2.test")),
            "bucket": resource("aws_s3_bucket", bucket="logs"),
            "object": resource("aws_s3_object", bucket="${bucket.id}", key="a", content="a"),
        },
        [
            {"vpc.cidr_block": "10.0.0.0/20", "role.assume_role_policy": trust("lambda.test")},
            {"bucket.bucket": "archive", "bucket.tags": {"team": "web"}, "rule.to_port": 444},
            {"group.description": "Web", "role.path": "/web/", "vpc.tags": {"Name": "shop"}},
        ],
    ),
}


def edited(program, edit):
    program = copy.deepcopy(program)
    for path, value in edit.items():
        name, _, key = path.partition(".")
        holder, key = (program[name]["properties"], key) if key else (program, name)
        holder[key] = value
        if value is None:
            del holder[key]
    return program


def tofu_verdicts(tofu, program):
    tofu.configure(as_module(program))
    return tofu.verdicts()


def belay_verdicts(project, program):
    """Paths are cut to the property, since belay points at the element that changed."""
    project.resources(program)
    plan = project.plan()
    return {
        row["name"]: (
            row["action"],
            {re.split(r"[.\[]", path)[0] for path in plan.forcing(row["name"])},
        )
        for row in plan["resources"]
    }


def assert_same_plans(project, tofu, case, between_tools=lambda: None):
    program, edits = CASES[case]
    programs = [program, *(edited(program, edit) for edit in edits)]

    tofu.configure(as_module(program))
    tofu.apply()
    expected = [tofu_verdicts(tofu, each) for each in programs]
    changed = [any(action != "same" for action, _ in plan.values()) for plan in expected]
    assert changed == [False] + [True] * len(edits)

    between_tools()
    project.resources(program)
    project.up()
    for each, verdicts, edit in zip(programs, expected, [{}, *edits]):
        assert belay_verdicts(project, each) == verdicts, edit


@pytest.mark.parametrize("case", ["random", "local", "tls"])
def test_plans_match_opentofu(project, tofu, case):
    project.use_passphrase()
    assert_same_plans(project, tofu, case)


@pytest.mark.slow
def test_aws_plans_match_opentofu(project, tofu, aws):
    tofu.env |= aws.env
    assert_same_plans(project, tofu, "aws", between_tools=aws.reset)
