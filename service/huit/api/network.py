"""Where other devices on the local network find this machine, for the links that its own browser hands out."""

import ipaddress
import re
from wsgiref.types import WSGIEnvironment

import ifaddr

_EVERY_ADDRESS = ("0.0.0.0", "::")
# Of containers, virtual machines and tunnels, which a friend's phone cannot reach.
_VIRTUAL = re.compile("docker|br-|virbr|veth|cni|lxc|vmnet|vboxnet|bridge|u?tun|tap|wg|tailscale")


def network_origin(environ: WSGIEnvironment) -> str | None:
    """None unless the server listens on every address. gunicorn gives the one that it was bound to as its name."""
    address = environ["SERVER_NAME"] in _EVERY_ADDRESS and network_address()
    return f"{environ['wsgi.url_scheme']}://{address}:{environ['SERVER_PORT']}" if address else None


def network_address() -> str | None:
    """A private one, if the machine has several."""
    addresses = [
        ipaddress.IPv4Address(found.ip)
        for adapter in ifaddr.get_adapters()
        if not _VIRTUAL.match(adapter.name)
        for found in adapter.ips
        if found.is_IPv4
    ]
    reachable = [address for address in addresses if not (address.is_loopback or address.is_link_local)]
    return str(max(reachable, key=lambda address: address.is_private)) if reachable else None
