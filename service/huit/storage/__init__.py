"""What is stored, with a module for each kind of thing, and how storage fails."""

PATIENCE_SECONDS = 5  # how long a request waits for any one thing from the database


class Unavailable(Exception):
    """The database is out of reach, full or too slow. A write may or may not have been committed."""


class Unanswered(Unavailable):
    """A statement was given up on. The database may still be at work on it."""


class Deadlocked(Unavailable):
    """The database took the transaction back, so that another could go on."""


class Damaged(Exception):
    """What is stored cannot be read, and trying again will not help. The message quotes none of it."""
