"""The record of what was fetched: each source's last attempt, its files, and their downloads."""

from collections.abc import Sequence
from datetime import date

from sqlmodel import Session, col, func, select

from tracker.store.tables import Board, Doubt, Fetch, File, Snapshot, Source


def files(session: Session, source: str) -> dict[str, File]:
    return {file.name: file for file in session.exec(select(File).where(File.source == source))}


def fetches(session: Session, file: File) -> Sequence[Fetch]:
    """Oldest first."""
    return session.exec(select(Fetch).where(Fetch.file_id == file.id).order_by(col(Fetch.id))).all()


def doubts(session: Session, file: File) -> Sequence[Doubt]:
    """Oldest first, those that have ended too."""
    return session.exec(select(Doubt).where(Doubt.file_id == file.id).order_by(col(Doubt.id))).all()


def standing(session: Session) -> Sequence[tuple[Doubt, File]]:
    """The doubts that have not ended, but for those of retired files."""
    query = select(Doubt, File).join(File).where(col(Doubt.ended_at).is_(None), ~col(File.retired))
    return session.exec(query.order_by(col(Doubt.id))).all()


def boards_of(session: Session, file: File) -> list[str]:
    """The boards that a file has fed."""
    query = select(Board.name).join(Snapshot).join(Fetch).where(Fetch.file_id == file.id)
    return sorted(session.exec(query.distinct()))


def has_succeeded(session: Session, source: str) -> bool:
    attempts = session.get(Source, source)
    return bool(attempts and attempts.succeeded_at)


def newest_reply(session: Session) -> date | None:
    return session.exec(select(func.max(Source.replied_on))).one()


def note_attempt(
    session: Session, source: str, now: str, problems: list[str], replied_on: date | None
) -> None:
    row = session.get(Source, source) or Source(name=source, tried_at=now, problems=[])
    row.tried_at, row.problems, row.replied_on = now, problems, replied_on
    row.succeeded_at = row.succeeded_at if problems else now
    session.add(row)


def board(session: Session, name: str) -> Board | None:
    return session.exec(select(Board).where(Board.name == name)).first()


def remove(session: Session, stored: Board, file: File) -> None:
    """Remove a board that is the only content of its file."""
    for statement in (
        "DELETE FROM entry WHERE snapshot_id IN (SELECT id FROM snapshot WHERE board_id = :board)",
        "DELETE FROM snapshot WHERE board_id = :board",
        "DELETE FROM sighting WHERE file_id = :file",
        "DELETE FROM fetch WHERE file_id = :file",
        "DELETE FROM file WHERE id = :file",
        "DELETE FROM board WHERE id = :board",
        "DELETE FROM listing WHERE source = :source AND id NOT IN (SELECT listing_id FROM board"
        " CROSS JOIN snapshot ON board_id = board.id CROSS JOIN entry ON snapshot_id = snapshot.id"
        " WHERE source = :source)",
    ):
        values = {"board": stored.id, "file": file.id, "source": file.source}
        session.connection().exec_driver_sql(statement, values)
