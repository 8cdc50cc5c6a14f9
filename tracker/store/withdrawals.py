"""Stops counting the newest days of a board once its file no longer has them."""

from collections.abc import Collection, Mapping, Set
from datetime import date
from itertools import takewhile

from sqlmodel import Session, col, delete, func, select, update

from tracker.store.tables import Board, Fetch, Sighting, Snapshot


def withdraw(session: Session, fetch: Fetch, days: Mapping[str, Set[date]], many: bool) -> None:
    """`days` are those that the download has of each board. Its sightings are stored next.

    An old day that upstream drops stays. A withdrawn one gains an empty revision.
    """
    gone: set[date] = set()
    for board, stored in _stored(session, fetch).items():
        if not (present := days.get(board)):
            continue
        gone |= {s.day for s in stored if not s.digest and s.day not in present}
        counting = [s for s in stored if s.digest and s.fetch_id <= fetch.id]
        lost = _newest_lost(counting, present)
        if many or sum(snapshot.day > max(present) for snapshot in lost) <= 1:
            gone |= {snapshot.day for snapshot in lost}
            session.add_all(_empty_revision(snapshot, fetch) for snapshot in lost)
    session.flush()
    if gone:
        own, connection = col(Sighting.file_id) == fetch.file_id, session.connection()
        connection.execute(delete(Sighting).where(own, col(Sighting.first_day).in_(gone)))
        shortened = update(Sighting).where(own, col(Sighting.last_day).in_(gone))
        connection.execute(shortened.values(last_day=Sighting.first_day))


def withdraw_days(session: Session, fetch: Fetch, board: str, days: Collection[date]) -> None:
    stored = _stored(session, fetch).get(board, []) if days else []
    session.add_all(_empty_revision(snapshot, fetch) for snapshot in stored if snapshot.day in days)


def _stored(session: Session, fetch: Fetch) -> dict[str, list[Snapshot]]:
    """The current revisions that came from this file, the newest day first."""
    query = (
        select(Board.name, Snapshot, func.max(Snapshot.revision))
        .join(Board)
        .join(Fetch)
        .where(Fetch.file_id == fetch.file_id)
        .group_by(col(Board.name), col(Snapshot.day))
        .order_by(col(Snapshot.day).desc())
    )
    boards: dict[str, list[Snapshot]] = {}
    for board, snapshot, _ in session.exec(query):
        boards.setdefault(board, []).append(snapshot)
    return boards


def _newest_lost(stored: list[Snapshot], present: Set[date]) -> list[Snapshot]:
    first = min(present)
    return list(takewhile(lambda s: s.day > first and s.day not in present, stored))


def _empty_revision(snapshot: Snapshot, fetch: Fetch) -> Snapshot:
    return Snapshot(
        board_id=snapshot.board_id,
        day=snapshot.day,
        revision=snapshot.revision + 1,
        fetch_id=fetch.id,
        digest="",
        scale="",
    )
