"""Loads a download on trial, and holds back as little as keeps the headlines out of doubt."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from sqlmodel import Session

from tracker.analysis import price_doubt
from tracker.analysis.comparison import Comparison
from tracker.analysis.doubt import KINDS, Change, Context, doubted
from tracker.catalog.catalog import Catalog
from tracker.domain import Board, Price
from tracker.figures.boards import described
from tracker.figures.dataset import Dataset
from tracker.ingest import holding, states
from tracker.ingest.docket import Docket, Finding
from tracker.ingest.holding import Hold
from tracker.ingest.rows import Table
from tracker.ingest.witnesses import Witnesses, is_own_to_say
from tracker.settings import Settings
from tracker.sources import rules_of
from tracker.store import ledger
from tracker.store.tables import Fetch, File


def store(
    session: Session,
    settings: Settings,
    fetch: Fetch,
    tables: Sequence[Table],
    docket: Docket,
    accept: bool,
    is_first: bool,
) -> int:
    """Stores what is not in doubt, and records the doubts. Returns the snapshots added."""
    file = session.get_one(File, fetch.file_id)
    with states.committed(settings, session) as before:
        trial = Trial(session, file, fetch, tables, before, docket, settings)
        added = trial.run(examine=not (accept or is_first))
    held = holding.held_parts(fetch)
    held_boards = [b.name for t in tables if t.part.name in held for b in t.part.boards]
    if accept:
        docket.accept()
    else:
        docket.record(trial.findings.values(), held_boards, is_whole=bool(held))
    return added


@dataclass
class Trial:
    session: Session
    file: File
    fetch: Fetch
    tables: Sequence[Table]
    before: Dataset
    docket: Docket
    settings: Settings
    findings: dict[tuple[str, str], Finding] = field(default_factory=dict)

    @cached_property
    def _rated(self) -> list[Board]:
        boards = (board for table in self.tables for board in table.part.boards)
        source = self.before.sources[self.file.source]
        return [b for b in (described(b, source, self.settings) for b in boards) if b.headline]

    def run(self, examine: bool) -> int:
        """Returns the number of snapshots added, and leaves what it held in `fetch.held`."""
        holds: list[Hold] = []
        digest, parts = self.file.digest, [Hold(table.part.name) for table in self.tables]
        has_headline = bool(self._rated)
        has_prices = any(table.part.kind == "prices" for table in self.tables)
        examine &= has_headline or has_prices or bool(rules_of(self.file.source).trust)
        while True:
            self.fetch.held = [hold._asdict() for hold in holds]
            with self.session.begin_nested() as attempt:
                added = holding.store(
                    self.session, self.file, self.fetch, self.tables, roll_back=has_headline
                )
                if not examine or self.file.digest == digest:
                    return added
                after = states.uncommitted(self.settings, self.session)
                wanted = [h for found in self._waiting(after) for h in self._holds(found, after)]
                if not wanted:
                    return added
                attempt.rollback()
            more = [hold for hold in dict.fromkeys(wanted) if hold not in holds]
            # If what was held has not removed the doubt, its cause lies elsewhere in the file.
            holds = holds + more if more else parts

    def _waiting(self, after: Dataset) -> list[Finding]:
        found: dict[tuple[str, str], Finding] = {}
        for change, board in self._changes(after):
            finding = found.setdefault((change.kind, change.subject), Finding(change, []))
            if board and board not in finding.boards:
                finding.boards.append(board)
        self.findings = found | self.findings
        return [finding for finding in found.values() if not self.docket.is_due(finding.change)]

    def _changes(self, after: Dataset) -> Iterator[tuple[Change, str]]:
        """Each with the board that it would move, if it is no price."""
        witnesses = Witnesses(after, self.file.source)

        def is_confirmed(change: Change) -> bool:
            is_own = is_own_to_say(change, self.file.source, self.fetch.day, self.before, after)
            return is_own or self.docket.is_mend(change) or witnesses.confirm(change)

        checksums = [fetch.checksum for fetch in ledger.fetches(self.session, self.file)]
        histories = list(states.histories(self.before, after, self.file.id, self._rated))
        refits = {board.name for board in self._rated if board.refitted}
        context = Context(
            is_confirmed=is_confirmed,
            is_watched=self.docket.is_watched,
            known=lambda name: self.before.catalogs.main.find(name),
            served_before=checksums.count(self.fetch.checksum) > 1,
            is_refit=any(
                Comparison(old, new).is_refitted
                for old, new in histories
                if old.board.name in refits
            ),
        )
        for old, new in histories:
            for change in doubted(old, new, context):
                yield change, new.board.name
        for change in self._price_leaps(after):
            if not is_confirmed(change):
                yield change, ""

    @cached_property
    def _last_prices(self) -> dict[str, Price]:
        return self.before.queries.last_prices(self.file.id)

    def _price_leaps(self, after: Dataset) -> Iterator[Change]:
        """A model that is new to the file is set beside another source's price."""
        if not (prices := after.queries.last_prices(self.file.id)):
            return
        key = after.catalogs.main.key
        others = {key(p.name): p for p in self.before.prices if p.source != self.file.source}
        for name, price in prices.items():
            if known := self._last_prices.get(name) or others.get(key(name)):
                yield from price_doubt.leaps(key(name), known, price)

    def _holds(self, finding: Finding, after: Dataset) -> list[Hold]:
        change, column = finding.change, KINDS[finding.change.kind].field
        if change.kind == "price":
            return list(holding.of_price(change.name, self._last_prices.get(change.name)))
        holds = self._keep(column, change.subject, after.catalogs.main) if column else []
        # Scores of two snapshots are never mixed, so a board is held whole.
        tables = [t for t in self.tables if any(b.name in finding.boards for b in t.part.boards)]
        return holds or [Hold(table.part.name) for table in tables or self.tables]

    def _keep(self, column: str, key: str, after: Catalog) -> list[Hold]:
        """A wrong label may have split a model in two, so its names of before count too."""
        before = self.before.catalogs.main
        rows = {name for table in self.tables for name in table.rows["name"].unique()}
        keys = {before.key(name) for name in rows if after.key(name) == key}
        seen = [
            sighting
            for former in keys
            for sighting in before.sightings(former)
            if (sighting.source, sighting.file) == (self.file.source, self.file.name)
        ]
        names = {name for name in rows if before.key(name) in keys}
        return list(holding.of_listings(names, column, seen))
