"""Webhooks, and receivers that fail, hang or answer without end. All are on loopback."""

import base64
import datetime
import ipaddress
import json
import socket
import ssl
import threading
import time
from contextlib import ExitStack, suppress
from email.utils import formatdate
from itertools import pairwise

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from standardwebhooks import Webhook
from standardwebhooks.webhooks import WebhookVerificationError

from huit import times
from huit.referee.webhooks import SignedPost, retry_seconds
from huit.server import webhook_client
from huit.server.webhook_client import post
from huit.storage.tables import metadata
from tests.harness.feed import Feed, logs_in
from tests.harness.receiver import Receiver, Status
from tests.harness.server import Server
from tests.harness.waiting import until

EMPTY = SignedPost({}, b"{}")
ENDLESS_BODY = (b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n", b"400\r\n" + b"x" * 1024 + b"\r\n")
ENDLESS_PREAMBLE = (b"", b"HTTP/1.1 100 Continue\r\n\r\n" * 100)
DRIPPING_HEAD = (b"HTTP/1.1 200 OK\r\nX-Slow: ", b"x")


def cause_of(failure):
    return failure and failure.cause


def test_a_webhook_gets_the_feed_in_order_from_when_it_was_set_through_failures(pair, client):
    server = pair[0]
    app = server.api_key("app")
    table, feed = client.create(2, app, metadata={"table": "7"}), Feed.through(client, app)
    with Receiver(500, 302) as receiver:
        receiver.listen_to(server, app, "/hook?from=huit")
        table.play(1)
        until(lambda: receiver.deliveries)
        table.play(3).post("/disputes", {"seq": 0}, 0).ok()
        events = feed.rest()[1:]
        until(lambda: receiver.events() == events, 40)
        until(lambda: "lag 0  ok" in (listed := server.run("webhooks", "list").stdout) and "HTTP 302" in listed)
        assert server.run("webhooks", "remove", app).returncode == 0
        assert server.run("webhooks", "remove", app).returncode == 1
    tries = receiver.deliveries[:3]
    assert [
        later.at - earlier.at >= pause for (earlier, later), pause in zip(pairwise(tries), (1, 2), strict=True)
    ] == [True] * 2
    assert (
        len({one.headers["webhook-id"] for one in tries})
        == 1
        < len({one.headers["webhook-id"] for one in receiver.deliveries})
    )
    assert len({one.body for one in tries}) == 1
    assert {one.path for one in receiver.deliveries} == {"/hook?from=huit"}
    assert {payload["type"] for payload in receiver.payloads()} == {"events"}
    assert [event for payload in receiver.payloads()[2:] for event in payload["data"]] == events  # by one instance
    assert "from=huit" not in pair[0].log.read_text() + pair[1].log.read_text()


def test_retries_slow_down_to_five_minutes():
    assert [retry_seconds(failures) for failures in (1, 2, 3, 9, 10, 10**6)] == [1, 2, 4, 256, 300, 300]


def test_a_receiver_that_hangs_or_never_ends_delays_no_move_and_no_other_app(tmp_path):
    with (
        Server(tmp_path) as server,
        Receiver("hang") as hung,
        Receiver(ENDLESS_PREAMBLE) as endless,
        Receiver() as sound,
    ):
        client, tables = server.client(), {}
        for receiver in (hung, endless, sound):
            app = server.api_key("app")
            receiver.listen_to(server, app)
            tables[receiver] = app
        for receiver, app in tables.items():
            tables[receiver] = client.create(2, app)
            until(lambda receiver=receiver: receiver.deliveries)
        for table in tables.values():
            table.play(3)
        for receiver in (sound, endless, hung):
            table = tables[receiver]
            until(lambda receiver=receiver, table=table: logs_in(receiver.events()) == {table.id: table.log()}, 40)
        assert sound.deliveries[0].at < hung.deliveries[1].at
        listed = server.run("webhooks", "list").stdout
        assert ("no answer in time" in listed, "head is too long" in listed) == (True, True)


def test_setting_it_again_loses_nothing_and_a_purge_is_not_passed_over_in_silence(tmp_path):
    server = Server(tmp_path)
    with Receiver(*[503] * 99) as failing, Receiver() as receiver:
        with server:
            client, app = server.client(), server.api_key("app")
            failing.listen_to(server, app)
            client.create(2, app).won_by(0)
            kept = client.create(2, app)
            log = kept.log()
            until(lambda: "lag 3  failing" in server.run("webhooks", "list").stdout)
        assert "Purged 1," in server.run("purge", "--older-than", "0s").stdout
        secret = receiver.listen_to(server, app).secret
        stored = str([server.sql(f"SELECT * FROM {name}") for name in metadata.tables])
        assert (
            secret != failing.secret and secret[6:] not in stored and base64.b64decode(secret[6:]).hex() not in stored
        )
        assert server.run("keys", "rotate").returncode == 0
        with server:
            until(receiver.events)
    assert (logs_in(receiver.events()), receiver.payloads()[0]["after_a_gap"]) == ({kept.id: log}, True)


def test_only_an_app_and_a_web_address_make_a_webhook(sqlite_server):
    app, arbiter = sqlite_server.api_key("app"), sqlite_server.api_key("arbiter")
    with Receiver() as receiver:
        for key, url, why in [
            (arbiter, receiver.url, "not an app's"),
            ("nobody", receiver.url, "no key has"),
            (app, "file:///hook", "http://"),
            (app, receiver.url.removeprefix("http://"), "http://"),
            (app, f"{receiver.url}0000", "not a valid URL"),
        ]:
            refused = sqlite_server.run("webhooks", "set", key, url)
            assert (refused.returncode > 0, why in refused.stderr, refused.stdout) == (True, True, "")


@pytest.mark.parametrize(
    ("answer", "pause", "seconds", "outcome"),
    [
        (204, 0, 20, None),
        (ENDLESS_BODY, 0, 20, None),
        ((b"HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 200 OK\r\n\r\n", b""), 0.1, 20, None),
        (307, 0, 20, "HTTP 307"),
        (ENDLESS_PREAMBLE, 0, 20, "the answer's head is too long"),
        ((b"SSH-2.0\r\n", b""), 0.1, 20, "the exchange failed (BadStatusLine)"),
        (DRIPPING_HEAD, 0.05, 0.5, "no answer in time"),
        ("hang", 0, 0.5, "no answer in time"),
    ],
    ids=["204", "endless body", "early hints", "redirect", "endless preamble", "not HTTP", "dripping head", "hang"],
)
def test_a_post_ends_whatever_the_answer(answer, pause, seconds, outcome):
    with Receiver(answer, pause=pause) as receiver:
        assert cause_of(post(receiver.url, EMPTY, seconds)) == outcome
        assert len(receiver.deliveries) <= 1


def test_https_needs_a_trusted_certificate_and_a_password_goes_in_its_header(tmp_path):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=receiver")
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    unsigned = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day).add_extension(
        address, False
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (path := tmp_path / "receiver.pem").write_bytes(unsigned.sign(key, hashes.SHA256()).public_bytes(pem) + private)
    (context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(path)
    with Receiver(context=context) as receiver:
        assert post(receiver.url, EMPTY, 20).cause == "the exchange failed (SSLCertVerificationError)"
        with Server(tmp_path, SSL_CERT_FILE=path) as server:
            app = server.api_key("app")
            receiver.url = receiver.url.replace("//", "//club:p%40ss@")
            receiver.listen_to(server, app)
            server.client().create(2, app)
            until(receiver.events)
            assert "p%40ss" not in server.run("webhooks", "list").stdout
    assert receiver.deliveries[0].headers["authorization"] == f"Basic {base64.b64encode(b'club:p@ss').decode()}"


def test_a_receiver_is_left_alone_for_as_long_as_it_asks_and_for_good_once_it_is_gone(server, client):
    asking_app, gone_app = server.api_key("app"), server.api_key("app")
    with Receiver(Status(429, {"Retry-After": "600"})) as asking, Receiver(410) as gone:
        for receiver, app in ((asking, asking_app), (gone, gone_app)):
            receiver.listen_to(server, app)
            client.create(2, app)
        until(lambda: "HTTP 429" in (listed := server.run("webhooks", "list").stdout) and "stopped" in listed)
        [(wait,)] = server.sql("SELECT not_before - tried_at FROM webhooks WHERE error = 'HTTP 429'")
        assert wait == 600_000
        time.sleep(1.5)  # in which each would have been tried again
        assert (len(asking.deliveries), len(gone.deliveries)) == (1, 1)
        gone.listen_to(server, gone_app)
        until(lambda: len(gone.deliveries) == 2)
        assert gone.deliveries[0].body == gone.deliveries[1].body
        for app in (asking_app, gone_app):
            assert server.run("webhooks", "remove", app).returncode == 0


def test_a_retry_after_is_seconds_or_a_date_and_anything_else_is_passed_over():
    for typed, least, most in [
        ("60", 60, 60),
        (formatdate(time.time() + 3600), 3000, 3600),
        ("soon", 0, 0),
        ("-5", 0, 0),
    ]:
        with Receiver(Status(503, {"Retry-After": typed})) as receiver:
            assert least <= post(receiver.url, EMPTY, 20).retry_after <= most


def test_each_secret_signs_for_a_day_after_it_is_replaced(tmp_path):
    with Server(tmp_path) as server, Receiver() as receiver:
        client, app = server.client(), server.api_key("app")
        secrets = [receiver.listen_to(server, app).secret for _ in range(3)]

        def accepted():
            had = len(receiver.deliveries)
            client.create(2, app)
            last, signing = until(lambda: receiver.deliveries[had:])[0], []
            for secret in secrets:
                with suppress(WebhookVerificationError):
                    signing += [secret] * bool(Webhook(secret).verify(last.body, last.headers))
            return signing

        assert accepted() == secrets
        until(lambda: "lag 0" in server.run("webhooks", "list").stdout)
        old_salts = json.loads(server.sql("SELECT old_salts FROM webhooks")[0][0])
        assert [23 < (until - times.now()) / 3_600_000 <= 24 for until in old_salts.values()] == [True, True]
        server.sql("UPDATE webhooks SET old_salts = :past", past=json.dumps(dict.fromkeys(old_salts, times.now())))
        assert accepted() == secrets[2:]


def test_a_host_whose_first_address_is_silent_is_reached_at_its_second(monkeypatch):
    with ExitStack() as held, Receiver() as receiver:
        # A listener whose queue is full answers no more.
        silent = held.enter_context(socket.create_server(("127.0.0.1", 0), backlog=0))
        for _ in range(3):
            (filler := held.enter_context(socket.socket())).setblocking(False)
            filler.connect_ex(silent.getsockname())
        both = [silent.getsockname(), ("127.0.0.1", int(receiver.url.rpartition(":")[2]))]
        found = [(socket.AF_INET, socket.SOCK_STREAM, 0, "", address) for address in both]
        monkeypatch.setattr(webhook_client.socket, "getaddrinfo", lambda *_, **__: found)
        assert post("http://token@localhost/hook", EMPTY, 30) is None
    headers = receiver.deliveries[0].headers
    assert (headers["Host"], headers["authorization"]) == ("localhost", f"Basic {base64.b64encode(b'token:').decode()}")


def test_a_handshake_that_drips_is_cut_off_and_certificates_are_loaded_once(monkeypatch):
    loads, make = [], ssl.create_default_context
    monkeypatch.setattr(ssl, "create_default_context", lambda: loads.append(1) or make())
    webhook_client._tls.cache_clear()
    outlasted = []

    def drip(listener):
        with listener.accept()[0] as line, suppress(OSError):
            line.sendall(b"\x16\x03\x03\x3f\xff")  # the head of a long record
            for _ in range(400):
                time.sleep(0.05)
                line.sendall(b"\0")
            outlasted.append(True)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        for _ in range(2):
            (dripping := threading.Thread(target=drip, args=[listener], daemon=True)).start()
            assert post(f"https://127.0.0.1:{listener.getsockname()[1]}", EMPTY, 0.5).cause == "no answer in time"
            dripping.join(30)
    assert (outlasted, loads) == ([], [1])
