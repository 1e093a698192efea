"""`huit.wsgi:app`, for any WSGI server and for Flask's test client. Importing it reads the settings and starts Huit."""

from flask import Flask

from huit.server.process import Process

app = Flask("huit", static_folder=None)
app.wsgi_app = Process()  # type: ignore[method-assign]
