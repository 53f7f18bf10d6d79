"""Each example, used as its README says, against the real thing or moto."""

import os
import re
import subprocess

import pytest
from harness.system import ROOT, belay_binary

DEMO = ROOT / "examples/demo"


def review_switch_and_run(terminal, name, *reasons):
    """Reviews the plan that `terminal` is opening, switches `name` to create-first, and runs it."""
    terminal.wait_for("planned in")
    terminal.select(name)
    terminal.wait_for(re.compile(f"{name}.* replace.*delete first"), *reasons)
    terminal.press("s")
    terminal.wait_for(re.compile(f"{name}.* replace.*create first"), "1 decision")
    terminal.press("X")
    terminal.wait_for("stepwise")
    terminal.press("y")
    terminal.finish()


def aws_inventory(aws):
    ec2 = aws.client("ec2")
    groups = ec2.describe_security_groups()["SecurityGroups"]
    return {
        "vpcs": sorted(vpc["CidrBlock"] for vpc in ec2.describe_vpcs()["Vpcs"]),
        "subnets": sorted(subnet["CidrBlock"] for subnet in ec2.describe_subnets()["Subnets"]),
        "gateways": len(ec2.describe_internet_gateways()["InternetGateways"]),
        "route tables": len(ec2.describe_route_tables()["RouteTables"]),
        "groups": sorted(g["GroupName"] for g in groups if g["GroupName"] != "default"),
        "buckets": [bucket["Name"] for bucket in aws.client("s3").list_buckets()["Buckets"]],
        "roles": [role["RoleName"] for role in aws.client("iam").list_roles()["Roles"]],
    }


def security_group(aws, group_id):
    return aws.client("ec2").describe_security_groups(GroupIds=[group_id])["SecurityGroups"][0]


@pytest.mark.slow
def test_aws_network_moves_to_another_cidr(project, aws, terminal):
    empty = aws_inventory(aws)
    project.copy_example("aws-network")
    assert len(project.up().steps()) == 15
    assert project.plan().changes == {}

    project.run("config", "set", "cidr", "10.1.0.0/16")
    terminal.start("up")
    review_switch_and_run(terminal, "private", "vpc_id", "10.0.0.0/16", "10.1.0.0/16")

    live = aws_inventory(aws)
    assert live["vpcs"] == sorted([*empty["vpcs"], "10.1.0.0/16"])
    assert live["subnets"] == sorted(empty["subnets"] + [f"10.1.{n}.0/24" for n in (1, 2, 10)])
    rules = security_group(aws, project.outputs()["securityGroup"])["IpPermissions"]
    sources = {rule["FromPort"]: rule["IpRanges"][0]["CidrIp"] for rule in rules}
    assert sources == {443: "0.0.0.0/0", 22: "10.1.10.0/24"}
    assert project.plan().changes == {}

    project.destroy()
    assert aws_inventory(aws) == empty
    assert project.state() == {}


def test_two_phase_groups_refer_to_each_other_after_one_run(project, aws):
    empty = aws_inventory(aws)
    project.copy_example("two-phase")
    project.up()

    ids = project.outputs()
    [ingress] = security_group(aws, ids["database"])["IpPermissions"]
    [egress] = security_group(aws, ids["app"])["IpPermissionsEgress"]
    assert [pair["GroupId"] for pair in ingress["UserIdGroupPairs"]] == [ids["app"]]
    assert [pair["GroupId"] for pair in egress["UserIdGroupPairs"]] == [ids["database"]]
    assert project.plan().steps == []

    # moto would let a group go while a rule refers to it, so the order is checked here.
    steps = project.destroy().steps()
    assert steps == [f"delete:{name}" for name in ("app-to-database", "database", "app", "vpc")]
    assert aws_inventory(aws) == empty


def test_postgres_database_is_replaced_with_what_is_in_it(project, postgres, terminal):
    def inventory():
        return postgres.query("select datname from pg_database union select rolname from pg_roles")

    def can_use(role, database, schema):
        return postgres.query(
            f"select has_schema_privilege('{role}', '{schema}', 'usage')", database
        )

    empty = inventory()
    project.copy_example("postgres")
    project.up()
    login = {"PGUSER": "app", "PGPASSWORD": project.outputs()["appPassword"]}
    postgres.query("create table orders.kept as select 42", "shop", **login)
    assert project.plan().changes == {}

    project.run("config", "set", "reportsEncoding", "UTF8")
    project.run("config", "set", "ordersReader", "support")
    plan = project.plan()
    assert plan.changes == dict.fromkeys(
        ["reports", "monthly", "read-monthly", "read-orders"], "replace"
    )
    assert any("reports" in hazard["names"] for hazard in plan.hazards("data-loss"))
    terminal.start("up")
    review_switch_and_run(terminal, "read-orders", "ordersReader")

    assert postgres.query("show server_encoding", "reports") == ["UTF8"]
    assert can_use("analysts", "reports", "monthly") == ["t"]
    assert can_use("support", "shop", "orders") == ["t"]
    assert can_use("analysts", "shop", "orders") == ["f"]
    assert postgres.query("select * from orders.kept", "shop", **login) == ["42"]
    assert project.plan().changes == {}

    postgres.query("drop table orders.kept", "shop")
    project.destroy()
    assert sorted(inventory()) == sorted(empty)


def test_demo_shows_a_cascade_a_swap_a_rename_and_drift(project):
    subprocess.run([DEMO / "prepare", belay_binary(), project.path], env=project.env, check=True)
    plan = project.plan()

    root = plan.resource("orders-db")["why"][-1]
    assert (root["name"], root["cause"]) == ("network", "config")
    assert plan.hazards("outage") and plan.hazards("data-loss")
    collisions = {name: hazard for hazard in plan.hazards("collision") for name in hazard["names"]}
    assert {"allow-https", "block-scanners"} <= set(collisions)
    assert "--rename ssh-rule=allow-bastion" in collisions["ssh-rule"]["fixes"]
    assert plan.resource("alerts")["why"][-1]["cause"] == "drift"

    project.env["DEMO_PAUSE"] = "0"
    project.up()
    assert project.read("firewall/100.rule").startswith("deny")
    assert project.plan().changes == {}


def test_demo_opens_in_a_terminal_and_runs(project, terminal):
    project.env |= {"TMPDIR": str(project.path), "DEMO_PAUSE": "0"}
    terminal.start_command(str(DEMO / "run"), str(belay_binary()))
    review_switch_and_run(terminal, "network", "10.1.0.0/16")

    [shop] = project.path.glob("belay-demo.*/shop")
    replaced = ["api", "app-subnet", "cache", "data-subnet", "network", "orders-db"]
    assert set(os.listdir(shop / "running")) == {"load-balancer-1", *(f"{n}-2" for n in replaced)}


def test_demo_prints_its_plan_when_there_is_no_terminal(project):
    env = project.env | {"TMPDIR": str(project.path)}
    output = subprocess.check_output([DEMO / "run", belay_binary()], env=env, text=True)
    assert "orders-db" in output and "10.1.0.0/16" in output
