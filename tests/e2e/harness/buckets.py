"""Shared backends, as a test sees their objects. `env` points belay at one."""

import uuid
from pathlib import Path

from .moto import Moto


class Folder:
    def __init__(self, parent: Path) -> None:
        self.root = parent / "backend"
        self.root.mkdir()
        self.url = f"file://{self.root}"
        self.env = {"PULUMI_BACKEND_URL": self.url}

    def keys(self, prefix: str) -> list[str]:
        files = (path for path in (self.root / prefix).rglob("*") if path.is_file())
        return sorted(str(path.relative_to(self.root)) for path in files)

    def get(self, key: str) -> bytes:
        return (self.root / key).read_bytes()

    def put(self, key: str, content: bytes) -> None:
        (self.root / key).parent.mkdir(parents=True, exist_ok=True)
        (self.root / key).write_bytes(content)

    def remove(self, key: str) -> None:
        (self.root / key).unlink()


class S3:
    PREFIX = "a team+ü&/"

    def __init__(self, moto: Moto) -> None:
        self.name = f"state-{uuid.uuid4()}"
        self._client = moto.client("s3")
        self._client.create_bucket(Bucket=self.name)
        self.url = f"s3://{self.name}/{self.PREFIX[:-1]}"
        self.env = moto.env | {"PULUMI_BACKEND_URL": self.url}

    def keys(self, prefix: str) -> list[str]:
        listing = self._client.list_objects_v2(Bucket=self.name, Prefix=self.PREFIX + prefix)
        return [item["Key"].removeprefix(self.PREFIX) for item in listing.get("Contents", [])]

    def get(self, key: str) -> bytes:
        return bytes(
            self._client.get_object(Bucket=self.name, Key=self.PREFIX + key)["Body"].read()
        )

    def put(self, key: str, content: bytes) -> None:
        self._client.put_object(Bucket=self.name, Key=self.PREFIX + key, Body=content)
