"""The benchmark's resource graphs."""

import random
from collections.abc import Callable

from harness.results import Json

# For each node, its layer and the nodes that it depends on. Node 0 is the root.
Graph = list[tuple[int, list[int]]]


def layered(size: int, layers: int) -> Graph:
    """A root, and layers in which each node has two parents in the layer before."""
    graph: Graph = [(0, [])]
    above = [0]
    for layer in range(1, layers + 1):
        nodes = list(range(len(graph), 1 + (size - 1) * layer // layers))
        for place in range(len(nodes)):
            graph.append((layer, sorted({above[(place + i) % len(above)] for i in (0, 1)})))
        above = nodes or above
    return graph


def tangled(size: int) -> Graph:
    """Each node has up to three parents, anywhere before it."""
    dice = random.Random(size)
    return [
        (node, sorted({dice.randrange(node) for _ in range(3 if node else 0)}))
        for node in range(size)
    ]


SHAPES: dict[str, Callable[[int], Graph]] = {
    "layers": lambda size: layered(size, 10),
    "wide": lambda size: layered(size, 1),
    "tangle": tangled,
    "chain": lambda size: layered(size, size - 1),
}


def _keepers(parents: list[int], release: str, output: str) -> Json:
    """Another `release` replaces the root, and so everything."""
    keepers = {f"parent{i}": f"${{r{node}.{output}}}" for i, node in enumerate(parents)}
    return keepers or {"release": release}


def random_resources(graph: Graph, release: str) -> Json:
    resources = {}
    for node, (layer, parents) in enumerate(graph):
        kind, size = ("random_string", "length") if layer % 2 else ("random_id", "byte_length")
        properties = {size: 8, "keepers": _keepers(parents, release, "id")}
        resources[f"r{node}"] = {"type": kind, "properties": properties}
    return resources


def builtin_resources(graph: Graph, release: str) -> Json:
    return {
        f"r{node}": {
            "type": "belay:random:String",
            "properties": {"length": 8, "keepers": _keepers(parents, release, "result")},
        }
        for node, (_, parents) in enumerate(graph)
    }


def pulumi_resources(graph: Graph, release: str) -> Json:
    return {
        f"r{node}": {
            "type": "random:RandomString",
            "properties": {"length": 8, "keepers": _keepers(parents, release, "result")},
        }
        for node, (_, parents) in enumerate(graph)
    }
