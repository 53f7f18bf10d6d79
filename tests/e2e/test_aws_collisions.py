"""Changes that race or collide under OpenTofu, through the real AWS provider.
Each is made BELAY_REPEAT times over, and must work every time."""

import json
import os

import pytest

pytestmark = pytest.mark.slow

ROUNDS = range(1, 1 + int(os.environ.get("BELAY_REPEAT", "2")))
VPC = {"vpc": {"type": "aws_vpc", "properties": {"cidr_block": "10.0.0.0/16"}}}
RULES = {
    "aws_security_group_rule": {
        "type": "ingress",
        "protocol": "tcp",
        "cidr_blocks": ["10.9.0.0/16"],
    },
    "aws_vpc_security_group_ingress_rule": {"ip_protocol": "tcp", "cidr_ipv4": "10.9.0.0/16"},
}


@pytest.mark.parametrize("kind", RULES)
def test_a_renamed_rule_ends_present(project, aws, kind):
    group = {"type": "aws_security_group", "properties": {"name": "web", "vpc_id": "${vpc.id}"}}
    properties = {"security_group_id": "${group.id}", "from_port": 443, "to_port": 443}
    rule = {"type": kind, "properties": properties | RULES[kind]}
    project.resources(VPC | {"group": group, "rule0": rule})
    project.up()

    for round in ROUNDS:
        project.resources(VPC | {"group": group, f"rule{round}": rule})
        assert project.up().plan.hazards("collision")
        [live] = aws.client("ec2").describe_security_groups(
            Filters=[{"Name": "group-name", "Values": ["web"]}]
        )["SecurityGroups"]
        ranges = [
            (p["FromPort"], r["CidrIp"]) for p in live["IpPermissions"] for r in p["IpRanges"]
        ]
        assert ranges == [(443, "10.9.0.0/16")]
    assert project.plan().changes == {}


def acl_with(numbers, options):
    resources = VPC | {"acl": {"type": "aws_network_acl", "properties": {"vpc_id": "${vpc.id}"}}}
    for port, number in numbers.items():
        resources[f"port{port}"] = {
            "type": "aws_network_acl_rule",
            "options": options,
            "properties": {
                "network_acl_id": "${acl.id}",
                "rule_number": number,
                "rule_action": "allow",
                "protocol": "tcp",
                "cidr_block": "0.0.0.0/0",
                "from_port": port,
                "to_port": port,
            },
        }
    return resources


@pytest.mark.parametrize("options", [{}, {"deleteBeforeReplace": False}], ids=["default", "option"])
def test_acl_rule_numbers_swap_in_one_run(project, aws, options):
    numbers = {80: 100, 443: 200}
    project.resources(acl_with(numbers, options))
    project.up()
    acl = project.state()["acl"]["id"]

    for _ in ROUNDS:
        numbers = {80: numbers[443], 443: numbers[80]}
        project.resources(acl_with(numbers, options))
        project.up()
        [live] = aws.client("ec2").describe_network_acls(NetworkAclIds=[acl])["NetworkAcls"]
        rules = [entry for entry in live["Entries"] if entry["RuleAction"] == "allow"]
        assert sorted((r["PortRange"]["From"], r["RuleNumber"]) for r in rules) == [
            *numbers.items()
        ]
    assert project.plan().changes == {}


def test_a_role_recreated_by_hand_is_drift_in_its_path(project, aws):
    statement = {
        "Effect": "Allow",
        "Action": "sts:AssumeRole",
        "Principal": {"Service": "ec2.test"},
    }
    policy = json.dumps({"Version": "2012-10-17", "Statement": [statement]})
    properties = {"name": "web", "assume_role_policy": policy}
    project.resources({"role": {"type": "aws_iam_role", "properties": properties}})
    project.up()
    iam = aws.client("iam")

    for round in ROUNDS:
        iam.delete_role(RoleName="web")
        iam.create_role(RoleName="web", Path=f"/hand{round}/", AssumeRolePolicyDocument=policy)
        role = project.up().plan.resource("role")
        assert role["action"] == "replace"
        assert [(link["path"], link["cause"]) for link in role["why"]] == [("path", "drift")]
        assert [c["live"] for c in role["diff"] if c["path"] == "path"] == [f"/hand{round}/"]
        assert iam.get_role(RoleName="web")["Role"]["Path"] == "/"


def test_a_named_topic_survives_a_create_first_replace(project, aws):
    project.resources({"topic": {"type": "aws_sns_topic", "properties": {"name": "orders"}}})
    project.up()

    for _ in ROUNDS:
        assert "create:topic" in project.up("--replace", "topic", "--create-first", "topic").steps()
        topics = aws.client("sns").list_topics()["Topics"]
        assert [topic["TopicArn"] for topic in topics] == [project.state()["topic"]["id"]]
    assert project.plan().changes == {}
