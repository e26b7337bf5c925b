"""HTTP, for this computer's own browser and nobody else."""

import json
import re
import secrets
import sys
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from typing import Any

from graphcut_cli.feedback import InputError, collect_notes, reason
from graphcut_cli.imaging.objects.memory import Unwanted
from graphcut_cli.imaging.objects.provenance import Fields
from graphcut_cli.page.album import Album
from graphcut_cli.page.replies import OF_ALBUM, OF_IMAGE, File
from graphcut_cli.page.saving import Conflict

LARGEST_REQUEST = 16 << 20
_STATIC = {path.name: path for path in (Path(__file__).parent / "static").iterdir()}
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")  # a tunnel may have another port
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".jpg": "image/jpeg",
}
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_STATUSES = {  # the first that fits an error
    Conflict: HTTPStatus.CONFLICT,
    InputError: HTTPStatus.UNPROCESSABLE_ENTITY,
    OSError: HTTPStatus.UNPROCESSABLE_ENTITY,
    MemoryError: HTTPStatus.INSUFFICIENT_STORAGE,
    Exception: HTTPStatus.INTERNAL_SERVER_ERROR,
}


class Refusal(Exception):
    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(message)
        self.status = status


class Server(ThreadingTCPServer):
    daemon_threads = True  # a browser keeps idle connections; `Album` waits for real work
    allow_reuse_address = sys.platform != "win32"  # where it would share a port that is in use
    request_queue_size = 64

    def __init__(self, album: Album, port: int) -> None:
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise InputError(f"cannot listen on port {port}: {reason(error)}") from error
        self.album, self.token = album, secrets.token_urlsafe(24)
        self.address = f"http://127.0.0.1:{self.server_address[1]}/{self.token}/"

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), OSError):  # as when a tab is closed
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: Server
    disable_nagle_algorithm = True
    timeout = 60

    def do_GET(self) -> None:
        try:
            self._send(HTTPStatus.OK, self._reply())
        except Refusal as refusal:
            self._send(refusal.status, {"error": str(refusal)})

    do_POST = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        """The terminal stays quiet."""

    def _reply(self) -> Fields | File:
        route, body = self._route(), self._body()
        try:
            with self.server.album.working(), collect_notes():
                return self._answer(route, body)
        except Refusal:
            raise
        except Unwanted:
            raise Refusal(HTTPStatus.GONE, "this is no longer wanted.") from None
        except Exception as error:  # even a fault of ours on one image must not end the others
            statuses = (status for kind, status in _STATUSES.items() if isinstance(error, kind))
            raise Refusal(next(statuses), reason(error)) from None

    def _route(self) -> str:
        """What follows the token. Another site can reach this port under a name of its own."""
        host = self.headers.get("Host", "")
        token, slash, route = self.path.partition("?")[0].removeprefix("/").partition("/")
        is_own_page = self.headers.get("Origin") in (None, f"http://{host}")
        has_token = secrets.compare_digest(token.encode(), self.server.token.encode())
        if not (_OWN_HOST.fullmatch(host) and is_own_page and has_token):
            raise Refusal(HTTPStatus.FORBIDDEN, "open the address that graphcut mark printed.")
        if not slash:  # the page's own addresses are relative to it
            raise Refusal(HTTPStatus.FOUND, "the address ends in a slash.")
        return route

    def _body(self) -> Fields:
        if self.command == "GET":
            return {}
        length = self.headers.get("Content-Length", "")
        if not re.fullmatch("[0-9]{1,18}", length):
            raise Refusal(HTTPStatus.LENGTH_REQUIRED, "the request does not state its length.")
        if int(length) > LARGEST_REQUEST:
            cause = f"the marks are larger than {LARGEST_REQUEST >> 20} MB."
            raise Refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, cause)
        try:
            body = json.loads(self.rfile.read(int(length)))
        except (RecursionError, ValueError):
            body = None
        if not isinstance(body, dict):
            raise Refusal(HTTPStatus.BAD_REQUEST, "the request is not a JSON object.")
        return body

    def _answer(self, route: str, body: Fields) -> Fields | File:
        album = self.server.album
        if self.command == "GET" and (path := _STATIC.get(route or "index.html")):
            return File(path.read_bytes(), path.suffix)
        if self.command == "GET" and route in OF_ALBUM:
            return OF_ALBUM[route](album)
        if match := re.fullmatch(r"images/([0-9]{1,9})/(\w+)", route):
            place, reply = int(match[1]), OF_IMAGE.get((self.command, match[2]))
            if reply and place < len(album.sources):
                return reply(album, place, body)
        raise Refusal(HTTPStatus.NOT_FOUND, "there is no such thing here.")

    def _send(self, status: HTTPStatus, reply: Fields | File) -> None:
        file = reply if isinstance(reply, File) else File(json.dumps(reply).encode(), ".json")
        self.send_response(status)
        about = {"Content-Type": _TYPES[file.suffix], "Content-Length": str(len(file.content))}
        if status == HTTPStatus.FOUND:
            about["Location"] = f"/{self.server.token}/"
        for name, value in (_HEADERS | about).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(file.content)
