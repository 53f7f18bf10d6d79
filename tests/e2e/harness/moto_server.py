"""Serves moto on a free port of loopback, and prints the port. It runs in moto's own Python."""

from moto.moto_server.werkzeug_app import DomainDispatcherApplication, create_backend_app
from werkzeug.serving import WSGIRequestHandler, make_server


class WholeAnswers(WSGIRequestHandler):
    """Sends an answer's head and body in one write. On a busy machine, the AWS SDK for Go may drop
    its connection between the two. It then asks again, and a create fails as a duplicate."""

    wbufsize = 1 << 16

    def handle_expect_100(self) -> bool:
        accepted = super().handle_expect_100()
        self.wfile.flush()
        return accepted


app = DomainDispatcherApplication(create_backend_app)
server = make_server("127.0.0.1", 0, app, threaded=True, request_handler=WholeAnswers)
print(server.port, flush=True)
server.serve_forever()
