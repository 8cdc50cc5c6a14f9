"""Sets a download beside what its source said before, and records each surprise as a doubt."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import pairwise

from tracker.doubt import facts, older, prices, scores
from tracker.doubt.views import dataset
from tracker.ingest.guards import Verdict
from tracker.ingest.run import Run
from tracker.sources import is_own
from tracker.sources.headlines import is_headline
from tracker.store import ledger
from tracker.store.holds import STANDING, State
from tracker.store.tables import Doubt, Fetch, File


def examine(run: Run, file: File, fetch: Fetch, verdict: Verdict) -> bool:
    """Returns whether the download may be stored. Only an older file may not."""
    data, earlier = dataset(run), ledger.doubts(run.session, file)
    tables, is_new = verdict.accepted, not file.profiles
    if is_own(file.source):  # an operator's own results change as the operator pleases
        tables = [
            t for t in tables if any(is_headline(b.name, run.settings) for b in t.part.boards)
        ]
    if any(
        (d.state, d.ended_at, d.served) == (State.ACCEPTED, run.now, fetch.checksum)
        for d in earlier
    ):
        return True
    checksums = [known.checksum for known in ledger.fetches(run.session, file)]
    was_served = any(one == fetch.checksum != next_ for one, next_ in pairwise(checksums))
    if not is_new and (found := older.find(data.queries, fetch, tables, was_served)):
        # An older file says nothing about the doubts of the newer one.
        _record(run, fetch, found, [d for d in earlier if d.kind == "rollback"], earlier)
        return False
    boards = scores.compared(
        data,
        dataset(run, held=()),
        file.name,
        [] if is_new else tables,
        earlier,
        verdict.reset,
        fetch.day,
    )
    is_first = is_new and not ledger.has_succeeded(run.session, file.source)
    found = [
        *(doubt for board in boards for doubt in board.doubts),
        *facts.surprises(data, file, fetch.day, tables, any(b.is_refit for b in boards), is_first),
        *([] if is_first else prices.surprises(data, file, fetch.day, tables)),
    ]
    unread = {board for failure in verdict.refused for board in failure.boards}
    _record(run, fetch, found, [doubt for doubt in earlier if doubt.board not in unread], earlier)
    return True


def _record(
    run: Run,
    fetch: Fetch,
    found: Sequence[Doubt],
    examined: Sequence[Doubt],
    earlier: Sequence[Doubt],
) -> None:
    """An `examined` doubt that is not `found` again has been taken back."""
    again = set()
    live = [d for d in earlier if d.ended_at in (None, run.now) and d.state != State.WITHDRAWN]
    for new in found:
        # Another wrong value is another doubt, with a clock of its own.
        same = next((d for d in reversed(live) if is_same(d, new, d.now)), None)
        new.file_id, new.first_fetch, new.last_fetch = fetch.file_id, fetch.id, fetch.id
        new.since = run.since(same.since if same else "")
        if same and (same.field, same.served) == (new.field, new.served) and same.first_fetch:
            same.first_day, same.last_fetch = min(same.first_day, new.first_day), fetch.id
            same.last_day = max(same.last_day, new.last_day)
            same.holds_snapshot |= new.holds_snapshot
            again.add(same.id)
        else:
            new.state = same.state if same else new.state
            new.ended_at = None if new.state in STANDING else run.now
            run.session.add(new)
    for doubt in (doubt for doubt in examined if not doubt.ended_at and doubt.id not in again):
        doubt.state, doubt.ended_at = State.WITHDRAWN, run.now
        if doubt.kind == "price":  # this download takes the place of its day's list
            doubt.last_day = min(doubt.last_day, fetch.day - timedelta(1))


def is_same(known: Doubt, new: Doubt, value: str | float) -> bool:
    """Whether a new change is about the same thing as a known one, and brings this value."""
    if (known.kind, known.name, known.board) != (new.kind, new.name, new.board):
        return False
    if isinstance(value, str) or isinstance(new.now, str):
        return value == new.now
    return abs(value - new.now) <= new.slack
