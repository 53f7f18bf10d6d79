"""The same resources, as the file that each tool reads."""

import json
from typing import NamedTuple

import yaml
from graphs import Graph
from harness.opentofu import as_module, module_text
from harness.plans import change, tofu_plan
from harness.results import Json

RELEASE = "RELEASE"  # Stands in a source for the release, so that a large one is made only once.
PROJECT = "bench"


class Source(NamedTuple):
    file: str
    text: str
    size: int
    leaf: str  # The last resource, as the tool's commands name it.


def yaml_source(resources: Json) -> Source:
    program = {"name": PROJECT, "runtime": "yaml", "resources": resources, "outputs": {"a": "b"}}
    text = yaml.dump(program, Dumper=yaml.CSafeDumper, sort_keys=False)
    return Source("Pulumi.yaml", text, len(resources), next(reversed(resources)))


def typescript_source(graph: Graph) -> Source:
    """The data that index.ts reads."""
    text = json.dumps({"release": RELEASE, "parents": [parents for _, parents in graph]})
    return Source("graph.json", text, len(graph), f"r{len(graph) - 1}")


def tofu_source(resources: Json) -> Source:
    text = module_text(as_module(resources) | {"output": {"a": {"value": "b"}}})
    leaf = next(reversed(resources))
    return Source("main.tf.json", text, len(resources), f"{resources[leaf]['type']}.{leaf}")


def replacing_tofu_plan(graph: Graph) -> str:
    """Made up, since OpenTofu would take many minutes over a real one of the largest size."""
    changes, configuration = [], []
    for node, (_, parents) in enumerate(graph):
        address = f"random_id.r{node}"
        keepers = {f"parent{i}": f"id{parent}" for i, parent in enumerate(parents)}
        before = {"byte_length": 8, "id": f"id{node}", "keepers": keepers or {"release": "1"}}
        after = {"byte_length": 8, "keepers": {} if parents else {"release": "2"}}
        unknown = {"id": True, "keepers": dict.fromkeys(keepers, True)}
        details = {"after_unknown": unknown, "replace_paths": [["keepers"]]}
        changes.append(change(address, "delete create", before, after, **details))
        references = [f"random_id.r{parent}.id" for parent in parents]
        expression = {"references": references} if parents else {"constant_value": after["keepers"]}
        configuration.append({"address": address, "expressions": {"keepers": expression}})
    return tofu_plan(*changes, configuration={"root_module": {"resources": configuration}})
