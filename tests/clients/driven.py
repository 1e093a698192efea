"""The Python client, driven by lines of JSON: each names a call, and gets one line back. `driven.mjs` is its twin."""

import json
import sys
from itertools import islice

import huit


class Driven:
    def client(self, url, key, options):
        self._client = huit.Client(url, key, **options)

    def request(self, *given):
        return self._client.request(*given)

    def events(self, after, count):
        return list(islice(self._client.events(after), count))

    def join(self, *given):
        return self._sit(self._client.join(*given))

    def seat(self, *given):
        return self._sit(self._client.seat(*given))

    def resume(self, keep, trust=None):
        return self._sit(self._client.resume(keep, trust=trust))

    def play(self):
        for view in self._seat.turns():
            self._seat.act(view["you"]["legal_actions"][0])

    def turn(self):
        return next(self._seat.turns())

    def entries(self):
        return list(self._seat.entries())

    def __getattr__(self, name):
        return getattr(self._seat, name)

    def _sit(self, seat):
        self._seat = seat
        return {"game": seat.game_id, "seat": seat.number, "token": seat.token, "public_key": seat.public_key}


driven = Driven()
for line in sys.stdin:
    name, *given = json.loads(line)
    try:
        reply = {"gives": getattr(driven, name)(*given)}
    except huit.Refused as refused:
        reply = {"raises": {"kind": "Refused", "code": refused.code, "rule": refused.rule, "text": str(refused)}}
    except huit.ApiError as error:
        reply = {"raises": {"kind": "ApiError", "code": error.code, "status": error.status, "text": str(error)}}
    print(json.dumps(reply), flush=True)
