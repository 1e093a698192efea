"""An instance inside the tests' own process, for API tests that need no socket and no second instance."""

import io
from contextlib import closing
from urllib.parse import unquote

import structlog
from werkzeug.datastructures import Headers
from werkzeug.test import create_environ

from huit.api.app import create_app
from huit.logs import configure_logs
from huit.referee.startup import prepare
from huit.server.application import Application
from huit.server.sockets import Sockets
from huit.settings import Settings
from tests.harness.client import Client, Stream
from tests.harness.server import Server


class InProcess(Server):
    """It runs its clocks as a worker does. Its commands are still real processes, and it has no port and no log."""

    def __init__(self, folder, database_url=None, **settings):
        super().__init__(folder, database_url, **settings)
        self.application = None
        del self.port, self.url, self.log

    @property
    def is_running(self):
        return self.application is not None

    def start(self):
        if not structlog.is_configured():
            configure_logs()
        prepare(settings := Settings.from_environment(self.environment))
        application = self.application = Application(settings)
        self._app = create_app(settings, lambda: application.referee, Sockets())
        return self

    def kill(self):
        if self.application:
            self.application.close()
            self.application = None

    def api_key(self, role):
        return self.application.referee.credentials.create_api_key(role, None)[1]

    def client(self, checked=True, source="127.0.0.1"):
        return _Client(self._app, checked, source)


class _Client(Client):
    """It speaks WSGI itself, since Werkzeug's test client costs as much as a socket."""

    def __init__(self, application, checked, source):
        self.checked = checked
        self._application = application
        self._environ = create_environ(environ_base={"REMOTE_ADDR": source})

    def close(self):
        pass

    def stream(self, path, token=None, last_event_id=None, headers=None):
        status, _, body = self._open("GET", path, None, _Stream.headers_for(token, last_event_id, headers))
        return _Stream(status, body)

    def _exchange(self, method, path, data, headers):
        status, answered, body = self._open(method, path, data, headers)
        with closing(body):
            return status, answered, b"".join(body)

    def _open(self, method, path, data, headers):
        path, _, query = path.partition("?")
        environ = self._environ | {
            "REQUEST_METHOD": method,
            "PATH_INFO": unquote(path, "latin-1"),
            "QUERY_STRING": query,
        }
        environ |= {"wsgi.input": io.BytesIO(data or b""), "CONTENT_LENGTH": str(len(data or b""))}
        for name, value in headers.items():
            name = name.upper().replace("-", "_")
            environ[name if name.startswith("CONTENT_") else f"HTTP_{name}"] = value
        began = []
        body = self._application(environ, lambda *status_and_headers: began.extend(status_and_headers))
        return int(began[0][:3]), Headers(began[1]), body


class _Stream(Stream):
    def __init__(self, status, body):
        self.status, self.close = status, body.close
        self._lines = (line for chunk in body for line in io.BytesIO(chunk))

    def _line(self):
        return next(self._lines, b"")
