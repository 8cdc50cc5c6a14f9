"""Opens the database, and refuses one that this release must not touch."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from tracker.errors import TrackerError
from tracker.files import replacing
from tracker.store import archive

if TYPE_CHECKING:
    from sqlalchemy import Engine

MIGRATIONS = Path(__file__).parent / "migrations"
# Taken from the file names, so that a read need not import Alembic.
REVISIONS = sorted(path.name.partition("_")[0] for path in MIGRATIONS.glob("versions/[0-9]*.py"))
RESTORE = (
    "It was left untouched. Restore a backup, or move the file away and run `gaptracker rebuild`."
)


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection | None]:
    """Opens a consistent read, even during a fetch. Yields None if nothing is stored yet."""
    revision = _revision(path)
    if revision is None:
        _refuse_if_lost(path)
        yield None
    elif revision != REVISIONS[-1] and _is_read_only(path):
        with TemporaryDirectory() as folder:  # a copy is migrated in its place
            with _explained(path), closing(_connect(path)) as connection:
                _duplicate(connection, Path(folder, path.name))
            with reading(Path(folder, path.name)) as connection:
                yield connection
    else:
        if revision != REVISIONS[-1]:
            with writing(path):
                pass
        with _explained(path), closing(_connect(path)) as connection:
            connection.execute("PRAGMA query_only = ON")
            connection.execute("BEGIN")
            yield connection


@contextmanager
def writing(path: Path) -> Iterator[Engine]:
    _refuse_if_lost(path)
    with _engine(path) as engine:
        yield engine


def check(path: Path) -> None:
    """Raises if the database is damaged anywhere. It reads the whole file."""
    _revision(path, thorough=True)


@contextmanager
def recovering(path: Path) -> Iterator[Engine]:
    """A new database, which takes the place of a lost one only when it is complete."""
    with replacing(path) as scratch:
        for leftover in (f"{base}{end}" for base in (path, scratch) for end in ("-wal", "-shm")):
            Path(leftover).unlink(missing_ok=True)
        with _engine(scratch) as engine:
            yield engine


def is_lost(path: Path) -> bool:
    """Whether the database is empty or gone, though archived copies prove that there was one."""
    return _revision(path) is None and bool(archive.copies(path.with_name("raw")))


def _refuse_if_lost(path: Path) -> None:
    if is_lost(path):
        raise TrackerError(
            f"{path} is empty or gone, but raw/ beside it holds earlier downloads. Nothing was "
            "changed. Restore a backup, or run `gaptracker rebuild` to recover what raw/ holds. "
            "To start afresh, move raw/ away."
        )


@contextmanager
def _engine(path: Path) -> Iterator[Engine]:
    if _revision(path) != REVISIONS[-1]:
        check(path)
        _migrate(path)
    with _connected(path, foreign_keys=True) as engine:
        yield engine


@contextmanager
def _connected(path: Path, foreign_keys: bool) -> Iterator[Engine]:
    from sqlalchemy import QueuePool, create_engine, event

    def connect() -> sqlite3.Connection:
        connection = _connect(path)
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute(f"PRAGMA foreign_keys = {foreign_keys:d}")
        return connection

    engine = create_engine("sqlite://", creator=connect, poolclass=QueuePool)
    # The driver would leave CREATE TABLE outside the transaction, for a kill to cut in half.
    event.listen(engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN"))
    with _explained(path):
        try:
            yield engine
        finally:
            engine.dispose()  # the last connection to close folds the log into the file


def require(path: Path) -> None:
    _refuse_if_lost(path)
    if not path.exists():
        raise TrackerError(f"There is no database in {path.parent}. Run `gaptracker update` first.")


def copy(path: Path, target: Path) -> None:
    with reading(path) as connection:
        if connection is None:
            raise TrackerError(f"There is no database at {path}. Run `gaptracker update` first.")
        _verify(connection)
        _duplicate(connection, target)


def is_ours(path: Path) -> bool:
    """Whether a file is a database of any release. It is only looked at."""
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as connection:
            connection.execute(
                "SELECT version_num, fetch_id FROM alembic_version, snapshot LIMIT 0"
            )
    except (sqlite3.Error, UnicodeDecodeError):
        return False
    return True


def _duplicate(connection: sqlite3.Connection, target: Path) -> None:
    with closing(sqlite3.connect(target)) as duplicate:
        connection.backup(duplicate)


def _is_read_only(path: Path) -> bool:
    return path.exists() and not (os.access(path, os.W_OK) and os.access(path.parent, os.W_OK))


def _connect(path: Path) -> sqlite3.Connection:
    if _is_read_only(path):
        # SQLite must make files beside the database, unless a writer has, or it cannot change.
        mode = "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1"
        return sqlite3.connect(
            f"{path.as_uri()}?{mode}", timeout=30, isolation_level=None, uri=True
        )
    return sqlite3.connect(path, timeout=30, isolation_level=None)


def _revision(path: Path, thorough: bool = False) -> str | None:
    if not path.exists():
        return None
    with _explained(path), closing(_connect(path)) as connection:
        try:
            tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
        except UnicodeDecodeError:  # SQLite's message quotes the damaged bytes
            raise sqlite3.DatabaseError("malformed database schema") from None
        if not tables:
            return None
        if "alembic_version" not in tables:
            raise TrackerError(f"{path} is not a gaptracker database. {RESTORE}")
        (revision,) = connection.execute("SELECT max(version_num) FROM alembic_version").fetchone()
        if revision not in REVISIONS:
            raise TrackerError(
                f"{path} is from a newer release of gaptracker (format {revision}). "
                "It was left untouched. Upgrade gaptracker to open it."
            )
        if thorough:
            _verify(connection)
        return str(revision)


def _verify(connection: sqlite3.Connection) -> None:
    (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
    if verdict != "ok":
        raise sqlite3.DatabaseError(verdict.splitlines()[-1])


def _migrate(path: Path) -> None:
    """Brings the tables up to date, and then the archive's index, which holds rows of theirs."""
    from alembic import command, config
    from sqlmodel import Session

    from tracker.store import index

    alembic = config.Config()
    alembic.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    # SQLite changes a table by making it anew, which its foreign keys would not allow.
    with _connected(path, foreign_keys=False) as engine, engine.begin() as connection:
        alembic.attributes["connection"] = connection
        command.upgrade(alembic, "head")
        index.write(Session(connection), path.with_name("raw"))


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        cause = getattr(error, "orig", error)  # SQLAlchemy wraps the driver's errors
        if type(cause) is sqlite3.DatabaseError:
            raise TrackerError(f"{path} is damaged ({cause}). {RESTORE}") from None
        if isinstance(cause, sqlite3.OperationalError):
            raise TrackerError(
                f"Cannot use {path}: {cause}. Nothing stored was lost. "
                "Check the disk's free space and the folder's permissions."
            ) from None
        raise
