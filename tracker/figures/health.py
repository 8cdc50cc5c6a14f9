"""Whether a source is well. Fetched, published and last-changed dates are kept apart."""

from datetime import date

from tracker.analysis.days import current_day
from tracker.domain import Health, State, StoredBoard
from tracker.figures.boards import Boards
from tracker.figures.histories import Histories
from tracker.figures.notices import Notices, is_stale
from tracker.sources import local
from tracker.sources.base import Source
from tracker.store.queries import Queries

DORMANT_DAYS = 180


def health(
    queries: Queries, boards: Boards, histories: Histories, notices: Notices
) -> dict[str, Health]:
    """The health of each source that is fetched."""

    def day(stored: StoredBoard) -> date:
        """The day that the board's pages give."""
        board = stored.board
        return current_day(histories.of(board)) if board.refitted else stored.last_day

    found = {}
    for name, source in notices.sources.items():
        if name != local.SOURCE.name:
            own = [s for s in boards.stored.values() if s.board.source == name]
            found[name] = _health(queries, source, {s: day(s) for s in own}, notices)
    return found


def _health(
    queries: Queries, source: Source, own: dict[StoredBoard, date], notices: Notices
) -> Health:
    attempts, today = queries.attempts(source.name), notices.today
    days = {stored: day for stored, day in own.items() if not stored.board.starter}
    starter_days = [day for stored, day in own.items() if stored.board.starter]
    newest = max(days.values(), default=attempts.newest_day)
    changed = max((stored.last_day for stored in days), default=attempts.newest_day)
    doubts = [doubt for doubt in notices.doubts if doubt.source == source.name and doubt.is_loud]
    files = [file for file in notices.files if file.source == source.name]
    retired = [file for file in files if file.is_retired]
    # A busy file must not hide a frozen headline board of the same source.
    watched = [stored for stored in days if stored.board.headline]
    frozen = [
        f"{stored.board.name} has had no new data since {days[stored]}"
        for stored in watched
        if is_stale(source, stored.last_day, today)
        and not notices.may_lack_newer_data(stored.board)
    ]
    if not (watched or attempts.problems) and changed and is_stale(source, changed, today):
        frozen = [f"it has had no new data since {newest}"]
    states: dict[State, object] = {
        "off": source.name in notices.off,
        "never fetched": not attempts.tried_at,
        "failing": attempts.problems,
        "retired": retired and retired == files,
        "in doubt": doubts,
        "stale": frozen,
        "dormant": source.stale_days is None and newest and (today - newest).days > DORMANT_DAYS,
        "ok": True,
    }
    state = next(state for state, holds in states.items() if holds)
    held = [f"{doubt.file}: {doubt.line}" for doubt in doubts]
    gone = [f"{file.name}: retired: {why.text}" for file in retired for why in file.failures]
    return Health(
        source=source.name,
        state=state,
        last_tried=attempts.tried_at,
        last_success=attempts.succeeded_at,
        last_change=attempts.changed_at,
        newest_data=newest,
        starter_day=max(starter_days, default=None),
        problems=[] if state in ("off", "retired") else [*attempts.problems, *held, *frozen],
        skipped=[*attempts.skipped, *gone],
    )
