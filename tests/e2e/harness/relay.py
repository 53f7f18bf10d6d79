"""A loopback server in front of moto. It checks signatures as AWS does, which moto does not, and
lets a test answer or drop any request."""

import hashlib
import http.client
import re
import ssl
import threading
from collections.abc import Callable
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials

Answer = tuple[int, dict[str, str], bytes]


@dataclass
class Request:
    method: str
    path: str
    headers: Message
    body: bytes


def error(status: int, code: str, **headers: str) -> Answer:
    return status, headers, f"<Error><Code>{code}</Code><Message>No.</Message></Error>".encode()


def is_signed(request: Request, secret: str) -> bool:
    pattern = (
        r"Credential=\w+/\d+/([\w-]+)/(\w+)/aws4_request, ?SignedHeaders=(\S+), ?Signature=(\w+)"
    )
    match = re.search(pattern, request.headers.get("Authorization", ""))
    if not match:
        return False
    region, service, signed, signature = match.groups()
    names = sorted(signed.split(";"))
    required = {name for name in map(str.lower, request.headers) if name.startswith("x-amz-")}
    digest = hashlib.sha256(request.body).hexdigest()
    url = urlsplit(request.path)
    pairs = sorted(parse_qsl(url.query, keep_blank_values=True))
    query = "&".join(f"{key}={quote(value, safe='')}" for key, value in pairs)
    headers = "".join(f"{name}:{request.headers[name]}\n" for name in names)
    canonical = [request.method, quote(unquote(url.path)), query, headers, ";".join(names), digest]
    signer = SigV4Auth(Credentials("", secret), service, region)
    dated = AWSRequest()
    dated.context["timestamp"] = request.headers["X-Amz-Date"]
    return (
        required | {"host"} <= set(names)
        and (service != "s3" or request.headers["x-amz-content-sha256"] == digest)
        and signature == signer.signature(signer.string_to_sign(dated, "\n".join(canonical)), dated)
    )


class Relay:
    """Replace `answer`; None from it drops the connection. `secret` is what must sign.
    With a `certificate`, a PEM file that also holds its key, it speaks HTTPS."""

    def __init__(self, target: str, secret: str, certificate: Path | None = None) -> None:
        self.secret = secret
        self.requests: list[Request] = []
        self.answer: Callable[[Request], Answer | None] = self.forward
        self._target = urlsplit(target).netloc
        relay = self

        class Handler(BaseHTTPRequestHandler):
            def serve(self) -> None:
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                request = Request(self.command, self.path, self.headers, body)
                relay.requests.append(request)
                if answer := relay.answer(request):
                    self.send_response_only(answer[0])
                    for name, value in answer[1].items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(answer[2])

            do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = serve

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if certificate else 'http'}://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,)).start()

    def forward(self, request: Request) -> Answer:
        if not is_signed(request, self.secret):
            return error(403, "SignatureDoesNotMatch")
        return self.pass_on(request)

    def pass_on(self, request: Request) -> Answer:
        connection = http.client.HTTPConnection(self._target)
        connection.request(request.method, request.path, request.body, dict(request.headers))
        with connection.getresponse() as response:
            return response.status, dict(response.headers), response.read()

    def close(self) -> None:
        self._server.shutdown()
        self._server.server_close()
