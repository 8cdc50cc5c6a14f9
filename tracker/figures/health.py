"""Whether a source is well. Fetched, published and last-changed dates are kept apart."""

from collections.abc import Mapping, Sequence
from datetime import date

from tracker.domain import Health, Side, State, StoredBoard
from tracker.figures.boards import Boards
from tracker.figures.doubts import Waiting
from tracker.settings import Settings
from tracker.sources import fetched
from tracker.sources.base import Source
from tracker.sources.labels import side_of
from tracker.store.queries import Queries

DORMANT_DAYS = 180


def is_stale(source: Source, newest_day: date, today: date) -> bool:
    return source.stale_days is not None and (today - newest_day).days > source.stale_days


def health(
    queries: Queries,
    sources: Mapping[str, Source],
    boards: Boards,
    doubts: Sequence[Waiting],
    settings: Settings,
    today: date,
) -> dict[str, Health]:
    """The health of each of these sources that is fetched."""
    found = {}
    for name, source in fetched(settings).items():
        if name in sources:
            stored = [s for s in boards.stored.values() if s.board.source == name]
            own = [s for s in stored if not s.board.starter]
            held = [doubt for doubt in doubts if doubt.source == name]
            found[name] = _health(queries, source, source.is_on(settings), own, held, today)
    return found


def _health(
    queries: Queries,
    source: Source,
    is_on: bool,
    own: Sequence[StoredBoard],
    doubts: Sequence[Waiting],
    today: date,
) -> Health:
    attempts = queries.attempts(source.name)
    newest = max((_as_of(queries, source, stored) for stored in own), default=attempts.newest_day)
    changed = max((stored.last_day for stored in own), default=attempts.newest_day)
    # A busy file must not hide a frozen headline board of the same source.
    watched = [stored for stored in own if stored.board.headline]
    frozen = [
        f"{stored.board.name} has had no new data since {_as_of(queries, source, stored)}"
        for stored in watched
        if is_stale(source, stored.last_day, today)
    ]
    if not watched and changed and is_stale(source, changed, today):
        frozen = [f"it has had no new data since {newest}"]
    states: dict[State, object] = {
        "off": not is_on,
        "never fetched": not attempts.tried_at,
        "failing": attempts.problems,
        "in doubt": doubts,
        "stale": frozen,
        "dormant": source.stale_days is None and newest and (today - newest).days > DORMANT_DAYS,
        "ok": True,
    }
    held = [f"{doubt.file}: {doubt.line}" for doubt in doubts]
    return Health(
        source=source.name,
        state=next(state for state, holds in states.items() if holds),
        last_tried=attempts.tried_at,
        last_success=attempts.succeeded_at,
        last_change=attempts.changed_at,
        newest_data=newest,
        problems=[*attempts.problems, *held, *frozen] if is_on else [],
        skipped=list(attempts.skipped),
    )


def _as_of(queries: Queries, source: Source, stored: StoredBoard) -> date:
    """The day of a board's newest data. For a refitted table, its newest labelled release."""
    if not stored.board.refitted:
        return stored.last_day
    days = [
        day
        for label, day in queries.newest_releases(stored.board.name).items()
        if side_of(label, source.labels_are_licences) in (Side.OPEN, Side.CLOSED)
    ]
    return min(max(days, default=stored.last_day), stored.last_day)
