"""A plugin mirror on loopback. It answers for every host as that host's protocol says."""

import hashlib
import io
import json
import platform
import tarfile
import threading
import zipfile
from collections.abc import Mapping
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from .project import Project

ARCH = "arm64" if platform.machine() == "aarch64" else "amd64"
PLATFORM = f"linux_{ARCH}"
OTHER_PLATFORM = "linux_386"


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def zipped(files: Mapping[str, str]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return buffer.getvalue()


def tarred(files: Mapping[str, str], *more: tarfile.TarInfo) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content.encode()))
        for entry in more:
            archive.addfile(entry)
    return buffer.getvalue()


class Handler(BaseHTTPRequestHandler):
    server: "Registry"

    def do_GET(self) -> None:
        place = self.path.lstrip("/")
        self.server.requests.append(place)
        body = self.server.files.get(place)
        if place in self.server.redirects:
            self.send_response(302)
            self.send_header("Location", self.server.redirects[place])
        else:
            self.send_response(404 if body is None else 200)
        body = body or b""
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2])
        if place.endswith((".zip", ".tar.gz")):
            self.server.flowing.wait()
        self.wfile.write(body[len(body) // 2 :])

    def log_message(self, format: str, *args: Any) -> None:
        pass


class Registry(ThreadingHTTPServer):
    """`files` and `redirects` are by HOST/PATH. Archives stall halfway while `flowing` is clear."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files: dict[str, bytes] = {}
        self.redirects: dict[str, str] = {}
        self.requests: list[str] = []
        self.flowing = threading.Event()
        self.flowing.set()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def connect(self, project: Project) -> None:
        """Downloads go here and nowhere else, into a cache of the project's own."""
        project.env |= {
            "BELAY_PLUGIN_MIRROR": self.url,
            "BELAY_PLUGIN_DOWNLOADS": "on",
            "BELAY_PLUGIN_PATH": "",
            "XDG_CACHE_HOME": project.env["HOME"] + "/cache",
        }

    def close(self) -> None:
        self.flowing.set()
        self.shutdown()
        self.server_close()

    def put_json(self, place: str, document: Any) -> None:
        self.files[place] = json.dumps(document).encode()

    def publish(
        self,
        source: str,
        version: str,
        archive: bytes,
        host: str = "registry.opentofu.org",
        protocol: str = "5.0",
        **overrides: str,
    ) -> str:
        """Adds a Terraform provider, and returns the place of its archive."""
        base = f"{host}/v1/providers/{source}"
        stem = f"terraform-provider-{source.split('/')[1]}_{version}"
        filename = f"{stem}_{PLATFORM}.zip"
        listing = json.loads(self.files.get(f"{base}/versions", b'{"versions": []}'))
        built = [{"os": "linux", "arch": ARCH}]
        listing["versions"] += [{"version": version, "protocols": [protocol], "platforms": built}]
        package = {
            "protocols": [protocol],
            "os": "linux",
            "arch": ARCH,
            "filename": filename,
            "download_url": f"https://releases.test/{filename}",
            "shasums_url": "SHA256SUMS",
            "shasum": sha256(archive),
        }
        self.put_json(f"{host}/.well-known/terraform.json", {"providers.v1": "/v1/providers/"})
        self.put_json(f"{base}/versions", listing)
        self.put_json(f"{base}/{version}/download/linux/{ARCH}", package | overrides)
        self.files[f"{base}/{version}/download/linux/SHA256SUMS"] = (
            f"{'1' * 64}  {stem}_{OTHER_PLATFORM}.zip\n{sha256(archive)}  {filename}\n".encode()
        )
        self.files[f"releases.test/{filename}"] = archive
        return f"releases.test/{filename}"
