"""Where a shared backend keeps the stack test/dev, and what it holds of it."""

import json
from collections.abc import Iterable

from .buckets import S3, Folder
from .results import Json

CHECKPOINT = ".pulumi/stacks/test/dev.json"
LOCKS = ".pulumi/locks/organization/test/dev/"
JOURNAL = ".pulumi/belay-journals/test/dev/"


def latest(bucket: Folder | S3) -> Json:
    """The deployment in the checkpoint."""
    return dict(json.loads(bucket.get(CHECKPOINT))["checkpoint"]["latest"])


def names(entries: Iterable[Json]) -> list[str]:
    """In order, without the stack and its providers."""
    return [e["urn"].split("::")[-1] for e in entries if not e["type"].startswith("pulumi:")]


def open_operations(deployment: Json) -> list[str]:
    return names(operation["resource"] for operation in deployment.get("pending_operations", []))
