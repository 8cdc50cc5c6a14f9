"""Stores and removes the user's own boards."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from sqlmodel import Session, select

from tracker.catalog.names import is_moving_alias
from tracker.errors import BusyError, InputError, TrackerError, UsageError
from tracker.figures.boards import Boards
from tracker.figures.dataset import opened
from tracker.importer import means
from tracker.importer.boards import Family, arrange
from tracker.importer.parts import parts_of
from tracker.importer.readers.folders import gather
from tracker.importer.recognition import Recognition, recognise
from tracker.importer.records import Options, Result, Results, Standing, Timeline
from tracker.ingest import rows
from tracker.ingest.load import load
from tracker.settings import Settings
from tracker.sources import local
from tracker.store import database, ledger
from tracker.store.queries import Queries
from tracker.store.tables import Fetch, File, Snapshot
from tracker.text import one_line


@dataclass(frozen=True)
class Plan:
    """What an import would store. Making one writes nothing."""

    name: str
    files: list[Path]
    results: Results
    stored: Family
    written: Family
    tables: dict[str, list[rows.Table]]
    names: Recognition

    @property
    def days(self) -> list[date]:
        return sorted({day for timeline in self.written.values() for day in timeline.days})


def board_name(text: str, tasks: bool = False) -> str:
    name = re.sub(r"[ _]+", "-", text.strip().lower().removeprefix("local/"))
    pattern = r"[a-z0-9][a-z0-9.-]{0,79}" + (r"(/[a-z0-9-]+)?" if tasks else "")
    if not re.fullmatch(pattern, name) or ".." in name:
        raise UsageError(
            f"--board takes letters, digits and dashes, such as my-evals, not {text!r}."
        )
    return f"local/{name}"


def gathered(paths: Sequence[Path], options: Options) -> tuple[Results, list[Path]]:
    latest = datetime.now(UTC).date() + timedelta(1)  # it may be tomorrow where the user is
    if options.on and not rows.EARLIEST <= options.on <= latest:
        raise UsageError(f"--on takes a day from {rows.EARLIEST} to today, not {options.on}.")
    return gather(paths, options, latest)


def plan(
    settings: Settings, name: str, results: Results, files: list[Path], options: Options
) -> Plan:
    # What a moving alias means depends on its day, which must stay with it.
    pinned = [
        replace(row, ran=row.ran or str(row.day or options.on or ""))
        if is_moving_alias(row.model)
        else row
        for row in results.rows
    ]
    results = replace(results, rows=pinned, notes=list(results.notes))
    with opened(settings, private=True) as data:
        stored = _family(data.queries, data.boards, name)
        models = map(data.catalogs.main.find, {row.model for row in results.rows})
        modalities = Counter(sorted(model.modality for model in models if model.modality))
        if modalities and not (stored or options.modality):
            options = replace(options, modality=modalities.most_common(1)[0][0])
        written = arrange(name, results, options, datetime.now(UTC).date(), stored)
        names = recognise(results, written[name], data.catalogs.main)
    dated = any(row.day for row in results.rows)
    return Plan(name, files, results, stored, written, _tables(written, dated), names)


def _family(queries: Queries, boards: Boards, name: str) -> Family:
    listings, family = queries.listings(local.SOURCE.name), {}

    def result(listing_id: int, score: float, low: float | None, high: float | None) -> Result:
        listing = listings[listing_id]
        return Result(
            model=listing.name,
            score=score,
            low=low,
            high=high,
            variant=listing.variant,
            label=listing.label,
            released=listing.released,
            ran=listing.listed,
        )

    for board in boards.values():
        if board.name == name or board.name.startswith(f"{name}/"):
            days = {
                day: Standing([result(id_, *scores) for id_, *scores, _ in entries], scale)  # type: ignore[arg-type]
                for day, entries, scale in queries.snapshots(board.name)
            }
            family[board.name] = Timeline(board, days)
    return family


def _tables(written: Family, dated: bool) -> dict[str, list[rows.Table]]:
    tables = {
        name: [rows.clean(part, max(timeline.days)) for part in parts_of(timeline, dated)]
        for name, timeline in written.items()
    }
    for problem in (note for own in tables.values() for table in own for note in table.skipped):
        limits = f"Dates start in {rows.EARLIEST.year}, and scores end at {rows.MAX_NUMBER:g}."
        raise InputError(f"The file has {problem.partition(': ')[2]}. {limits}")
    return tables


def store(settings: Settings, plan: Plan) -> bool:
    """Whether anything was new. The caller holds the lock, which making the plan did not."""
    with opened(settings, private=True) as data:
        if _family(data.queries, data.boards, plan.name) != plan.stored:
            raise BusyError(f"Another import has just changed {plan.name}. Run this one again.")
    digest = hashlib.sha256()
    for path in filter(Path.is_file, plan.files):
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    # A file's name may hold bytes that are not UTF-8, which SQLite refuses.
    url = one_line(", ".join(p.name for p in plan.files)[:300].encode(errors="replace").decode())
    origin = _Origin(url, digest.hexdigest())
    with database.writing(settings.database) as engine, Session(engine) as session:
        news = [
            _write(session, timeline, plan.stored.get(name), plan.tables[name], origin)
            for name, timeline in plan.written.items()
        ]
        session.commit()
    return any(news)


@dataclass(frozen=True)
class _Origin:
    url: str
    checksum: str = ""


def _write(
    session: Session, new: Timeline, old: Timeline | None, tables: list[rows.Table], origin: _Origin
) -> bool:
    source, name = local.SOURCE.name, new.board.name
    if not any(standing.rows for standing in new.over(old).days.values()):
        return _remove(session, name)
    file = ledger.files(session, source).get(name) or File(source=source, name=name)
    session.add(file)
    session.flush()
    fetch = Fetch(
        file_id=file.id,
        url=origin.url,
        fetched_at=datetime.now(UTC).isoformat(timespec="seconds"),
        day=max(new.days),
        checksum=origin.checksum,
    )
    session.add(fetch)
    session.flush()
    added = load(session, file, fetch, tables)
    board = ledger.board(session, name)
    for day, standing in new.days.items():
        if board and old and day in old.days and not standing.rows:
            revisions = select(Snapshot).where(Snapshot.board_id == board.id, Snapshot.day == day)
            revision = len(session.exec(revisions).all())
            withdrawal = Snapshot(
                board_id=board.id,
                day=day,
                revision=revision,
                fetch_id=fetch.id,
                digest="",
                scale="",
            )
            session.add(withdrawal)
            added += 1
    if not added:
        session.delete(fetch)
    return bool(added)


def _remove(session: Session, name: str) -> bool:
    if board := ledger.board(session, name):
        ledger.remove(session, board, ledger.files(session, local.SOURCE.name)[name])
    return bool(board)


def remove(settings: Settings, name: str) -> list[str]:
    """A board with its task boards; or one task, and then the means are taken again."""
    whole = "/".join(name.split("/")[:2])
    with opened(settings, private=True) as data:
        family = _family(data.queries, data.boards, whole)
    gone = [other for other in family if name in (whole, other)]
    if not gone:
        raise TrackerError(f"No board {name} is stored. `gaptracker boards` lists them all.")
    tasks = [timeline for other, timeline in family.items() if other not in (whole, *gone)]
    with database.writing(settings.database) as engine, Session(engine) as session:
        for other in dict.fromkeys([*gone, whole]):
            _remove(session, other)
        if tasks:
            days = sorted({day for task in tasks for day in task.days})
            mean = means.mean(replace(tasks[0].board, name=whole), tasks, days, [])
            _write(session, mean, None, _tables({whole: mean}, True)[whole], _Origin(""))
        session.commit()
    return gone
