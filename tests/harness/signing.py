"""A player who signs, as the manual says to, with libraries that share no code with Huit's encoder."""

import hashlib

import rfc8785
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey


class Pen:
    def __init__(self, number):
        self._key = Ed25519PrivateKey.from_private_bytes(bytes([number]) * 32)
        self.public_key = self._key.public_key().public_bytes_raw().hex()

    def proof(self, seen, seat, action):
        """`seen` is an entry."""
        move = {"game": seen["body"]["game"], "seat": seat, "seen": seen["hash"], "action": action}
        text = f"huit/move/{hashlib.sha256(rfc8785.dumps(move)).hexdigest()}"
        return {"seen": seen["body"]["seq"], "signature": self._key.sign(text.encode("ascii")).hex()}

    def signed(self, table, seat, action, seen=-1):
        """An action as it is sent, having seen the table's last entry or that one."""
        action = {"type": action} if isinstance(action, str) else action
        return action | {"proof": self.proof(table.log()[seen], seat, action)}

    def act(self, table, seat, action, seen=-1, **options):
        return table.act(seat, self.signed(table, seat, action, seen), **options)


NORTH, SOUTH, STRANGER = Pen(1), Pen(2), Pen(3)
