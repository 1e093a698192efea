"""Bounded waits, and free ports."""

import random
import socket
import time


def until(condition, seconds=20, what="the condition"):
    """Return the first true result of `condition`."""
    give_up, pause = time.monotonic() + seconds, 0.02
    while not (result := condition()):
        assert time.monotonic() < give_up, f"waited {seconds} s for {what}"
        time.sleep(pause)
        pause = min(pause * 1.2, 0.1)  # asking takes CPU from what is being waited for
    return result


def free_port():
    """Below the range that outgoing connections use, so that a server can be restarted on it."""
    for _ in range(100):
        port = random.SystemRandom().randrange(12_000, 32_000)
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
        return port
    raise AssertionError("no port is free")
