"""A program written with the real Go SDK. `make test-go` runs this, with the `go` on PATH."""

import json
import subprocess

from harness.system import tool

SDK_VERSION = "v3.256.0"
PROGRAM = """
    package main

    import (
        "github.com/pulumi/pulumi/sdk/v3/go/pulumi"
        "github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"
    )

    type File struct {
        pulumi.CustomResourceState
        Sha256 pulumi.StringOutput `pulumi:"sha256"`
    }

    func main() {
        pulumi.Run(func(ctx *pulumi.Context) error {
            var page, sum File
            inputs := pulumi.Map{"path": pulumi.String(config.Require(ctx, "path")), "content": pulumi.String("hello")}
            if err := ctx.RegisterResource("belay:local:File", "page", inputs, &page); err != nil {
                return err
            }
            ctx.Export("sum", page.Sha256)
            return ctx.RegisterResource("belay:local:File", "sum", pulumi.Map{"path": pulumi.String("sum"), "content": page.Sha256}, &sum)
        })
    }
"""


def test_life_cycle(project):
    go = tool("go")
    names = ["GOCACHE", "GOMODCACHE", "GOPROXY", "GOSUMDB", "GOFLAGS"]
    project.env |= json.loads(subprocess.check_output([go, "env", "-json", *names]))
    project.program({"runtime": "go"})
    project.write("main.go", PROGRAM)
    project.write("go.mod", f"module test\nrequire github.com/pulumi/pulumi/sdk/v3 {SDK_VERSION}\n")
    subprocess.run([go, "mod", "tidy"], cwd=project.path, check=True)
    subprocess.run([go, "build", "-o", "/dev/null"], cwd=project.path, check=True)

    project.run("config", "set", "path", "one")
    assert project.up().steps() == ["create:page", "create:sum"]
    assert project.outputs() == {"sum": project.read("sum")}

    project.run("config", "set", "path", "two")
    run = project.up()
    assert run.plan.changes["page"] == "replace"
    assert run.plan.resource("page")["why"][0]["cause"] == "config"
    assert project.read("two") == "hello" and not (project.path / "one").exists()

    project.edit("main.go", "var page, sum File", "var page, sum Fil")
    assert "error: main.go:15" in project.run("preview", status=1).stderr
    project.destroy()
    assert not (project.path / "two").exists()
