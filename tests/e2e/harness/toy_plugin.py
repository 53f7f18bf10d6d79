"""The Pulumi provider plugin `toy`, on the Python SDK's own gRPC stubs.

A Box is the file boxes/ID.json. Its name is automatic unless given, and its size forces a replace.
Some labels misbehave: see `misbehave`. Each change is noted in calls.log.
The first argument names the package: as `random` it makes passwords instead.
"""

import json
import os
import secrets
import sys
import threading
from concurrent import futures
from pathlib import Path

import grpc
from google.protobuf import any_pb2, empty_pb2, json_format, struct_pb2
from google.rpc import status_pb2
from pulumi.runtime import proto
from pulumi.runtime.proto import engine_pb2_grpc, provider_pb2_grpc, resource_pb2_grpc

UNKNOWN = "04da6b54-80e4-46f7-96ec-b56ff0331ba9"
BOX = "toy:store/box:Box"
TEXT = {"type": "string"}
NUMBER = {"type": "number"}
BOX_INPUTS = {
    "name": TEXT,
    "size": NUMBER,
    "label": TEXT,
    "tags": {"type": "object", "additionalProperties": TEXT},
    "password": TEXT | {"secret": True},
    "kind": TEXT | {"const": "box"},
}
BOX_OUTPUTS = BOX_INPUTS | {"password": TEXT, "arn": TEXT, "key": TEXT}
SCHEMA = {
    "name": "toy",
    "provider": {"inputProperties": {"region": TEXT, "token": TEXT}},
    "resources": {
        BOX: {"inputProperties": BOX_INPUTS, "properties": BOX_OUTPUTS},
        "toy:store/safe:Safe": {
            "inputProperties": BOX_INPUTS,
            "properties": BOX_OUTPUTS | {"key": TEXT | {"secret": True}},
            "aliases": [{"type": BOX}],
        },
        "toy:index:Pair": {
            "isComponent": True,
            "inputProperties": {"label": TEXT},
            "properties": {"first": TEXT},
        },
    },
    "functions": {
        "toy:index:add": {
            "inputs": {"properties": {"a": NUMBER, "b": NUMBER}, "required": ["a", "b"]},
            "outputs": {"properties": {"sum": NUMBER}},
        }
    },
}

plain = json_format.MessageToDict


def struct(values):
    return json_format.ParseDict(values, struct_pb2.Struct())


def leaves(box):
    flat = {key: box[key] for key in BOX_INPUTS if key in box}
    if isinstance(flat.get("tags"), dict):
        flat |= {f"tags.{key}": value for key, value in flat.pop("tags").items()}
    return flat


def path_of(box_id):
    return Path("boxes") / f"{box_id}.json"


def note(call, request):
    with open("calls.log", "a") as log:
        print(call, request.name, file=log)


class Toy(provider_pb2_grpc.ResourceProviderServicer):
    def __init__(self, engine):
        self.engine = engine
        self.cancelled = threading.Event()

    def log(self, severity, urn, message):
        stub = engine_pb2_grpc.EngineStub(grpc.insecure_channel(self.engine))
        stub.Log(proto.LogRequest(severity=severity, urn=urn, message=message))

    def Attach(self, request, context):
        self.engine = request.address
        return empty_pb2.Empty()

    def GetPluginInfo(self, request, context):
        return proto.PluginInfo(version="1.0.0")

    def GetSchema(self, request, context):
        return proto.GetSchemaResponse(schema=json.dumps(SCHEMA))

    def CheckConfig(self, request, context):
        config = {"region": "east"} | plain(request.news)
        wrong = [proto.CheckFailure(property="region", reason="there is no such region")]
        return proto.CheckResponse(
            inputs=struct(config), failures=wrong if config["region"] == "nowhere" else []
        )

    def DiffConfig(self, request, context):
        moves = plain(request.olds)["region"] != plain(request.news).get("region", "east")
        return proto.DiffResponse(replaces=["region"] if moves else [])

    def Configure(self, request, context):
        self.region = request.variables["toy:config:region"]
        # It cannot read secrets, but Pulumi lets only a plugin that says it can make components.
        claims = "TOY_ACCEPTS_SECRETS" in os.environ
        return proto.ConfigureResponse(supportsPreview=True, acceptSecrets=claims)

    def Cancel(self, request, context):
        self.cancelled.set()
        return empty_pb2.Empty()

    def Invoke(self, request, context):
        total = request.args["a"] + request.args["b"]
        return proto.InvokeResponse(**{"return": struct({"sum": total})})

    def Check(self, request, context):
        name = plain(request.olds).get("name", f"{request.name}-{request.randomSeed.hex()[:8]}")
        inputs = {"name": name} | plain(request.news)
        wrong = [proto.CheckFailure(property="size", reason="it cannot be zero")]
        return proto.CheckResponse(
            inputs=struct(inputs), failures=wrong if inputs.get("size") == 0 else []
        )

    def Diff(self, request, context):
        olds, news = leaves(plain(request.olds)), leaves(plain(request.news))
        kinds = {"name": "UPDATE_REPLACE", "size": "UPDATE_REPLACE"}
        diff = {
            path: proto.PropertyDiff(kind=kinds.get(path, "UPDATE"))
            for path in olds | news
            if olds.get(path) != news.get(path)
        }
        return proto.DiffResponse(
            changes="DIFF_SOME" if diff else "DIFF_NONE", detailedDiff=diff, hasDetailedDiff=True
        )

    def misbehave(self, request, box, context):
        label = box.get("label")
        if label == "crash":
            print("the toy broke", file=sys.stderr, flush=True)
            os._exit(1)
        if label == "slow":
            self.log("INFO", request.urn, "waiting")
            self.cancelled.wait()
        if label in ("half", "slow"):
            detail = any_pb2.Any()
            detail.Pack(
                proto.ErrorResourceInitFailed(
                    id=box["name"], properties=struct(box), reasons=["the lid is stuck"]
                )
            )
            status = status_pb2.Status(code=2, details=[detail]).SerializeToString()
            context.set_trailing_metadata([("grpc-status-details-bin", status)])
            context.abort(grpc.StatusCode.UNKNOWN, "it is not ready")

    def store(self, call, request, inputs, context):
        if request.preview:
            return struct(inputs)
        if inputs.get("label") == "refuse":
            context.abort(grpc.StatusCode.UNKNOWN, "no more boxes")
        box = inputs | {"arn": f"{self.region}/{inputs['name']}", "key": f"key-{request.name}"}
        path_of(box["name"]).parent.mkdir(exist_ok=True)
        path_of(box["name"]).write_text(json.dumps(box))
        note(call, request)
        self.log("INFO", request.urn, f"packing {box.get('password', 'nothing')}")
        self.misbehave(request, box, context)
        return struct(box)

    def Create(self, request, context):
        box = self.store("create", request, plain(request.properties), context)
        return proto.CreateResponse(id="" if request.preview else box["name"], properties=box)

    def Update(self, request, context):
        box = self.store("update", request, plain(request.news), context)
        return proto.UpdateResponse(properties=box)

    def Read(self, request, context):
        if not path_of(request.id).exists():
            return proto.ReadResponse()
        box = json.loads(path_of(request.id).read_text())
        inputs = {key: box[key] for key in BOX_INPUTS if key in box}
        return proto.ReadResponse(id=request.id, properties=struct(box), inputs=struct(inputs))

    def Delete(self, request, context):
        path_of(request.id).unlink()
        note("delete", request)
        return empty_pb2.Empty()

    def Construct(self, request, context):
        monitor = resource_pb2_grpc.ResourceMonitorStub(
            grpc.insecure_channel(request.monitorEndpoint)
        )

        def register(**fields):
            return monitor.RegisterResource(proto.RegisterResourceRequest(**fields))

        pair = register(type=request.type, name=request.name, parent=request.parent)
        child = {"type": BOX, "parent": pair.urn, "custom": True, "object": request.inputs}
        first = register(name=f"{request.name}-left", **child)
        register(name=f"{request.name}-right", dependencies=[first.urn], **child)
        state = struct({"first": plain(first.object).get("arn", UNKNOWN)})
        monitor.RegisterResourceOutputs(
            proto.RegisterResourceOutputsRequest(urn=pair.urn, outputs=state)
        )
        needs = {"first": proto.ConstructResponse.PropertyDependencies(urns=[first.urn])}
        return proto.ConstructResponse(urn=pair.urn, state=state, stateDependencies=needs)


class Random(Toy):
    """As in pulumi-random, every password has the id "none"."""

    def GetSchema(self, request, context):
        password = {"properties": {"result": TEXT | {"secret": True}}}
        schema = SCHEMA | {"resources": {"random:index/randomPassword:RandomPassword": password}}
        return proto.GetSchemaResponse(schema=json.dumps(schema))

    def Configure(self, request, context):
        return proto.ConfigureResponse()

    def Create(self, request, context):
        outputs = plain(request.properties) | {"result": secrets.token_hex()}
        return proto.CreateResponse(id="none", properties=struct(outputs))

    def Read(self, request, context):
        return proto.ReadResponse(id=request.id, properties=request.properties)

    def Delete(self, request, context):
        return empty_pb2.Empty()


def main():
    server = grpc.server(futures.ThreadPoolExecutor(max_workers=16))
    toy = {"toy": Toy, "random": Random}[sys.argv[1]](sys.argv[-1])
    provider_pb2_grpc.add_ResourceProviderServicer_to_server(toy, server)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    print(port, flush=True)
    server.wait_for_termination()


if __name__ == "__main__":
    main()
