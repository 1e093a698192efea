"""nginx and PgBouncer, run from the manual's samples with only their ports and paths changed."""

import datetime
import http.client
import ipaddress
import shutil
import socket
import ssl
import subprocess
from contextlib import contextmanager
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests import needs
from tests.harness.client import Client, Stream
from tests.harness.postgres import scratch_folder, unprivileged
from tests.harness.waiting import free_port, until

SAMPLES = Path(__file__).parents[2] / "docs" / "samples"


class Proxy:
    def __init__(self, folder):
        self.folder = folder
        self.port = free_port()

    def configure(self, sample, changes):
        text = (SAMPLES / sample).read_text()
        for old, new in changes.items():
            assert old in text, f"{sample} no longer has {old}"
            text = text.replace(old, new)
        (self.folder / sample).write_text(text)
        return self.folder / sample

    @contextmanager
    def running(self, *command):
        output = self.folder / "output.log"
        with output.open("wb") as log:
            process = subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log, **unprivileged())

        def listens():
            assert process.poll() is None, output.read_text()
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", self.port)) == 0

        try:
            until(listens, 60, command[0])
            yield self
        finally:
            process.terminate()
            process.wait(60)


class Nginx(Proxy):
    def client(self, port=None, **options):
        client = Client(self.port, **options)
        client.connection = self._connection()
        return client

    def stream(self, path, headers=None):
        stream = Stream.__new__(Stream)  # its own constructor speaks plain HTTP
        stream.connection = self._connection()
        stream.connection.request("GET", path, headers=headers or {})
        stream.response = stream.connection.getresponse()
        assert stream.response.status == 200
        return stream

    def _connection(self):
        context = ssl.create_default_context(cafile=self.folder / "fullchain.pem")
        return http.client.HTTPSConnection("127.0.0.1", self.port, timeout=30, context=context)


@contextmanager
def nginx(ports, more_changes=None):
    program = needs.program("nginx", how="`apt-get install nginx`, `brew install nginx`")
    with _scratch() as folder:
        proxy = Nginx(folder)
        _write_certificate(folder)
        changes = dict.fromkeys(("/run/", "/var/log/nginx/", "/var/lib/nginx/", "/etc/ssl/huit/"), f"{folder}/")
        changes |= {
            "listen 443": f"listen 127.0.0.1:{proxy.port}",
            ":8001 ": f":{ports[0]} ",
            ":8002 ": f":{ports[1]} ",
        }
        configuration = proxy.configure("nginx.conf", changes | (more_changes or {}))
        with proxy.running(program, "-c", configuration, "-e", "stderr", "-g", "daemon off;"):
            yield proxy


@contextmanager
def bare_nginx(port, directives):
    """With only a `proxy_pass` and these. Yields its port."""
    program = needs.program("nginx", how="`apt-get install nginx`, `brew install nginx`")
    with _scratch() as folder:
        proxy = Proxy(folder)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        paths = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
        site = f"listen 127.0.0.1:{proxy.port}; location / {{ proxy_pass http://127.0.0.1:{port}; {directives} }}"
        http = f"access_log off; keepalive_requests 1000000; {paths} server {{ {site} }}"
        text = f"pid {folder}/pid; events {{ worker_connections 1000; }} http {{ {http} }}"
        (folder / "nginx.conf").write_text(text)
        with proxy.running(program, "-c", folder / "nginx.conf", "-e", "stderr", "-g", "daemon off;"):
            yield proxy.port


@contextmanager
def pgbouncer(cluster):
    """Yields the URL of the database `huit` through it."""
    program = needs.program("pgbouncer", how="`apt-get install pgbouncer`, `brew install pgbouncer`")
    with _scratch() as folder:
        proxy = Proxy(folder)
        (folder / "userlist.txt").write_text('"huit" "a-password"\n')
        changes = dict.fromkeys(("/var/log/postgresql/", "/var/run/postgresql/", "/etc/pgbouncer/"), f"{folder}/")
        changes |= {"port=5432": f"port={cluster.port}", "listen_port = 6432": f"listen_port = {proxy.port}"}
        with proxy.running(program, proxy.configure("pgbouncer.ini", changes)):
            yield f"postgresql://huit:a-password@127.0.0.1:{proxy.port}/huit"


@contextmanager
def _scratch():
    folder = scratch_folder()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _write_certificate(folder):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name, day = x509.Name.from_rfc4514_string("CN=huit-test"), datetime.timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    (folder / "fullchain.pem").write_bytes(certificate.public_bytes(pem))
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (folder / "privkey.pem").write_bytes(private)
