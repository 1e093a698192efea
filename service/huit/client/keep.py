"""A seat's file on the disk: private, held by one process, and replaced whole or not at all."""

import fcntl
import json
import os
import stat
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from weakref import WeakValueDictionary

from huit import disk, jsontext
from huit.client.connection import ApiError
from huit.record.keep_file import FORMAT, Kept, is_keep, read_kept
from huit.text import BadValue

KeepPath = str | os.PathLike[str]

MAX_BYTES = 256 * 1024 * 1024


class _Lock:
    """On the file that now has the name. It lasts until the last seat that uses it is closed or dropped."""

    handle: int | None = None

    def move_to(self, handle: int | None) -> None:
        before, self.handle = self.handle, handle
        if before is not None:
            os.close(before)

    def __del__(self) -> None:
        self.move_to(None)


# A process may open a file again, as when it has dropped one seat. Then the first to write goes on.
_locks: WeakValueDictionary[Path, _Lock] = WeakValueDictionary()


class Keep:
    """With no path, nothing is written."""

    def __init__(self, path: KeepPath | None) -> None:
        self._path = None if path is None else Path(path).expanduser().resolve()
        self._lock: _Lock | None = _Lock()  # None once closed
        self._content: bytes | None = None  # None while there is no file
        if self._path:
            with self._explained(), suppress(FileNotFoundError):
                self._open(self._path)

    def read(self) -> Kept | None:
        if not self._content:
            return None
        try:
            if is_keep(parsed := jsontext.parse(self._content)):
                if parsed["huit_keep"] != FORMAT:
                    raise self.error("keep_foreign", "is from a later Huit: upgrade this one")
                if not parsed.keys() & {"token", "private_key"}:
                    raise self.error("keep_foreign", "is a seat's evidence alone, which cannot be played from")
                return read_kept(parsed)
        except BadValue as error:
            if b"huit_keep" in self._content[:100]:
                raise self.error("keep_damaged", f"is damaged: {error}") from None
        raise self.error("keep_foreign", "is not a seat's file")

    def write(self, kept: Kept) -> None:
        path, lock = self._path, self._lock
        if path is None or (content := json.dumps(kept, separators=(",", ":")).encode()) == self._content:
            return
        if lock is None:
            raise self.error("keep_unusable", "has been closed")
        is_new = self._content is None
        # Until there is a file to lock, another writer may be here too.
        part = path.with_name(f"{path.name}{f'.{threading.get_native_id()}' if is_new else ''}.huit-part")
        with self._explained():
            if not is_new and path.read_bytes() != self._content:
                raise self.error("keep_in_use", "has been changed by something else since this seat read it")
            part.unlink(missing_ok=True)  # left by a crash
            try:
                with open(part, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                    fcntl.flock(file, fcntl.LOCK_EX)
                    file.write(content)
                    file.flush()
                    os.fsync(file.fileno())
                    (os.link if is_new else os.replace)(part, path)  # a link replaces nothing
                    lock.move_to(os.dup(file.fileno()))
            finally:
                part.unlink(missing_ok=True)
            self._content, _locks[path] = content, lock
            disk.sync(path.parent)

    def holds_no_seat(self) -> ApiError:
        return ApiError(
            None, "keep_unusable", f"{self._path} {'is empty' if self._content == b'' else 'does not exist'}."
        )

    def discard(self) -> None:
        """For a file that was made for a seat which was not given."""
        if self._path:
            self._path.unlink(missing_ok=True)

    def close(self) -> None:
        self._lock = None

    def error(self, code: str, what: str) -> ApiError:
        return ApiError(None, code, f"{self._path} {what}. It has been left as it is.")

    def _open(self, path: Path) -> None:
        opened = _Lock()
        opened.move_to(handle := os.open(path, os.O_RDONLY | os.O_NONBLOCK))
        facts = os.fstat(handle)
        if not stat.S_ISREG(facts.st_mode) or facts.st_size > MAX_BYTES:
            raise self.error("keep_foreign", "is not a seat's file")
        lock = _locks.get(path)
        if not (lock and lock.handle is not None and os.path.sameopenfile(lock.handle, handle)):
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if not os.path.samestat(facts, path.stat()):  # its holder has just replaced it
                raise BlockingIOError
            lock = _locks[path] = opened
        self._lock, self._content = lock, path.read_bytes()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (BlockingIOError, FileExistsError):
            raise self.error("keep_in_use", "is in use by another process") from None
        except OSError as error:
            raise ApiError(None, "keep_unusable", f"{self._path} cannot be used: {error.strerror}.") from None
