"""Lets one run at a time write to a home."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from tracker.errors import BusyError
from tracker.settings import Settings
from tracker.store import database


@contextmanager
def one_writer(settings: Settings) -> Iterator[None]:
    """Takes the lock, and checks the database. The kernel frees the lock when its process dies."""
    settings.home.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(settings.home / "lock").acquire(timeout=0)
    except Timeout:
        raise BusyError(
            f"Another run holds the lock on {settings.home}. Try again when it has finished."
        ) from None
    with held:
        database.check(settings.database)
        yield
