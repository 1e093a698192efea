"""Who is making a request, as their credential says."""

from typing import Literal, NamedTuple, cast, get_args

from huit.record.rights import Authority

# A "ticket" opens a seat's stream and nothing else, and "return" is the cookie that renews it.
TokenRole = Literal["seat", "host", "invite", "ticket", "return"]
Role = Literal["spectator", TokenRole, "app", "arbiter", "monitor"]


class Caller(NamedTuple):
    role: Role
    game_id: str | None = None
    born: int | None = None  # when that game was created, which tells apart two that had the same id
    seat: int | None = None
    generation: int | None = None
    expires: int | None = None
    key_id: str | None = None
    holder_id: str | None = None  # the same for a key and those that replace it
    held_since: int = 0  # the entry at which this person was given the seat, if somebody had it before

    @property
    def scope(self) -> str:
        """Whom an idempotency key belongs to. A caller stays the same when their token or their key is replaced."""
        scope = f"{self.role} {self.holder_id or self.seat}"
        return f"{scope} since {self.held_since}" if self.held_since else scope

    @property
    def app_id(self) -> str | None:
        return self.holder_id if self.role == "app" else None

    @property
    def own_seat(self) -> int:
        """For a use case whose permission lets in seats alone."""
        assert self.seat is not None
        return self.seat

    @property
    def authority(self) -> Authority:
        """For a use case whose permission lets in only those whom the log can name."""
        assert self.role in get_args(Authority)
        return cast(Authority, self.role)

    def app_or_spectator(self) -> "Caller":
        """Where a request may come with no credential, a token for some other purpose is of no account."""
        return self if self.role == "app" else SPECTATOR


SPECTATOR = Caller("spectator")
OPERATOR = Caller("arbiter")  # at the command line, with the database and the secret key in hand
