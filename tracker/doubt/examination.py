"""Sets a download beside what its source said before, and records each surprise as a doubt."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import pairwise, product

from tracker.doubt import facts, older, prices
from tracker.doubt.reading import dataset, queries
from tracker.doubt.scores import Comparison
from tracker.ingest.guards import Verdict
from tracker.ingest.run import Run
from tracker.sources import is_own
from tracker.sources.headlines import is_headline
from tracker.store import ledger
from tracker.store.holds import STANDING, State
from tracker.store.tables import Doubt, Fetch, File

EVERY_FETCH = 2**62


def examine(run: Run, file: File, fetch: Fetch, verdict: Verdict) -> bool:
    """Returns whether the download may be stored. Only an older file may not."""
    data, tables, is_new = dataset(run), verdict.accepted, not file.profiles
    earlier, as_stored = ledger.doubts(run.session, file), queries(run, held=())
    live = [d for d in earlier if d.id in run.accepted or not d.ended_at]
    if any(doubt.ended_at and doubt.served == fetch.checksum for doubt in live):
        return True  # an older file, which has just been accepted
    if is_own(file.source):  # an operator's own results change as the operator pleases
        tables = [t for t in tables if is_headline(t.part.boards[0].name, run.settings)]
    checksums = pairwise(known.checksum for known in ledger.fetches(run.session, file))
    was_served = any(one == fetch.checksum != after for one, after in checksums)
    if not is_new and (found := older.find(data.queries, as_stored, fetch, tables, was_served)):
        # An older file says nothing about the doubts of the newer one.
        _record(run, fetch, found, [doubt for doubt in live if doubt.kind == "rollback"])
        return False
    found, is_refit = [], False
    for table in [] if is_new else tables:
        for board in filter(None, (data.boards.get(board.name) for board in table.part.boards)):
            comparison = Comparison(data.for_board(board), as_stored, file.name, board)
            found += comparison.doubts(table, live, table.part.name in verdict.reset)
            is_refit |= comparison.is_refit
    is_first = is_new and not ledger.has_succeeded(run.session, file.source)
    found += facts.surprises(data.public, file, fetch.day, tables, is_refit, is_first)
    found += [] if is_first else prices.surprises(data.public, file, fetch.day, tables)
    # A value that was taken back, and comes again, is judged anew.
    for old, new in product((d for d in earlier if d.field and d.state == State.WITHDRAWN), found):
        if (old.name, old.field, old.served) == (new.name, new.field, new.served):
            old.last_day = min(old.last_day, new.first_day - timedelta(1))
    unread = {board for failure in verdict.refused for board in failure.boards}
    _record(run, fetch, found, [doubt for doubt in live if doubt.board not in unread])
    return True


def _record(run: Run, fetch: Fetch, found: Sequence[Doubt], known: Sequence[Doubt]) -> None:
    """A `known` doubt that is not `found` again has been taken back."""
    again, since = set(), max(run.now, fetch.fetched_at)
    for new in found:
        # Another wrong value is another doubt, with a clock of its own.
        alike = (d for d in reversed(known) if is_same(d, new, d.now))
        same = next(alike, None) if new.state in STANDING else None
        new.file_id, new.first_fetch = fetch.file_id, fetch.id
        # A bad day that its file keeps would else count once that is read again.
        new.last_fetch = EVERY_FETCH if new.state == State.WITHDRAWN else fetch.id
        if same and same.first_fetch and same.served == new.served:
            same.first_day = min(same.first_day, new.first_day)
            same.last_day, same.last_fetch = max(same.last_day, new.last_day), new.last_fetch
            same.holds_snapshot |= new.holds_snapshot
            again.add(same.id)
        else:
            new.since, new.state = (same.since, same.state) if same else (since, new.state)
            new.ended_at = None if new.state in STANDING else run.now
            run.session.add(new)
    for doubt in (doubt for doubt in known if not doubt.ended_at and doubt.id not in again):
        doubt.state, doubt.ended_at = State.WITHDRAWN, run.now
        if doubt.field:  # new days of this download may have had the value too
            doubt.last_day = max(doubt.last_day, fetch.day)
        if doubt.kind == "price":  # this download takes the place of its day's list
            doubt.last_day = min(doubt.last_day, fetch.day - timedelta(1))


def is_same(known: Doubt, new: Doubt, value: str | float) -> bool:
    """Whether a new change is about the same thing as a known one, and brings this value."""
    if (known.kind, known.name, known.board) != (new.kind, new.name, new.board):
        return False
    if isinstance(value, str) or isinstance(new.now, str):
        return value == new.now
    return abs(value - new.now) <= new.slack
