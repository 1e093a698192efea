"""`huit serve` with gunicorn's own way of calling the application, in place of `server/exchange.py`."""

import gevent
from gunicorn.workers.base_async import AsyncWorker

from huit.cli import main
from huit.server.worker import Worker


def handle_request(self, *arguments):
    gevent.sleep(0)  # as in ours, for fairness between callers
    AsyncWorker.handle_request(self, *arguments)


if __name__ == "__main__":
    Worker.handle_request = handle_request
    main()
