"""The HTTP of the benchmark's load and nothing else: no rule, signature, check, limit, log line or database.

It shows the most that Flask under gunicorn could make. Its games are in memory, so it runs in one worker.
"""

import itertools

import orjson
from flask import Flask, Response, request
from gevent.queue import SimpleQueue

PLIES = 40
ENTRY_PADDING, VIEW_PADDING = "0" * 520, "0" * 1000  # so that they are as long as Huit's

app = Flask(__name__)
games, numbers = {}, itertools.count()


def answer(game, seq, status=200, **more):
    turn = None if seq == PLIES else seq % 2
    view = {"id": game, "seq": seq, "ply": seq, "turn": turn, "stock": 1, "padding": VIEW_PADDING}
    entry = {"body": {"seq": seq, "events": []}, "padding": ENTRY_PADDING}
    event = b"id: %d\ndata: %s\n\n" % (seq, orjson.dumps(entry))
    for stream in games[game].values():
        stream.put(event)
        if turn is None:
            stream.put(None)
    return Response(orjson.dumps({"game": view, "entries": [entry], **more}), status, content_type="application/json")


@app.get("/readyz")
def ready():
    return {"status": "ok"}


@app.post("/v1/games")
def create():
    orjson.loads(request.get_data())
    games[game := str(next(numbers))] = {f"Bearer {seat}": SimpleQueue() for seat in "01"}
    return answer(game, 0, 201, tokens=["0", "1"])


@app.post("/v1/games/<game>/actions")
def act(game):
    return answer(game, orjson.loads(request.get_data())["ply"] + 1)


@app.get("/v1/games/<game>/stream")
def stream(game):
    return Response(iter(games[game][request.headers["Authorization"]].get, None), content_type="text/event-stream")
