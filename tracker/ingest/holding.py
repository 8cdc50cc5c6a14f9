"""Stores a download without what is held back from it, and withdraws the days that it dropped."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple

import polars as pl
from sqlmodel import Session

from tracker.domain import Price, Sighting
from tracker.ingest.guards import Profile
from tracker.ingest.rows import PRICES, Table
from tracker.ingest.writing import write
from tracker.store import withdrawals
from tracker.store.tables import Fetch, File


class Hold(NamedTuple):
    """A whole part, or else one field of the rows with a name, which keeps its last good value."""

    part: str = ""
    name: str = ""
    field: str = ""
    value: str | float | None = None
    first_day: str = ""  # of the rows, where a file holds its history
    last_day: str = ""


def store(
    session: Session, file: File, fetch: Fetch, tables: Sequence[Table], roll_back: bool = False
) -> int:
    """Returns the number of snapshots added. Only with `roll_back` may a board lose many days."""
    holds = [Hold(**hold) for hold in fetch.held]
    whole = held_parts(fetch)
    kept = [_patched(table, holds) for table in tables if table.part.name not in whole]
    if whole and not kept:
        return 0
    for table in kept:
        if "day" in table.part.needed and table.part.has_every_day:
            withdrawals.withdraw(session, fetch, _days(table), roll_back)
    return write(session, file, fetch, kept)


def held_parts(fetch: Fetch) -> set[str]:
    return {hold["part"] for hold in fetch.held if hold["part"]}


def profiles(file: File, fetch: Fetch, measured: Mapping[str, Profile]) -> dict[str, Profile]:
    """The guards go on comparing each part with the last one that got in."""
    kept_out = {*held_parts(fetch), *fetch.refused_parts}
    return dict(measured) | {part: old for part, old in file.profiles.items() if part in kept_out}


def of_listings(names: Collection[str], field: str, seen: Sequence[Sighting]) -> Iterator[Hold]:
    """`seen` is what the file said of the model before. Where it said nothing, so do the rows."""
    seen = sorted(seen, key=lambda sighting: (sighting.last_day, sighting.first_day))
    for name in sorted(names):
        own = [sighting for sighting in seen if sighting.listing.name == name] or seen
        newest = getattr(own[-1].listing, field) if own else ""
        yield Hold(name=name, field=field, value=newest)
        for sighting in own:
            value = getattr(sighting.listing, field)
            if sighting.published and value != newest:
                days = {"first_day": str(sighting.first_day), "last_day": str(sighting.last_day)}
                yield Hold(name=name, field=field, value=value, **days)


def of_price(name: str, last_good: Price | None) -> Iterator[Hold]:
    for field in PRICES:
        yield Hold(name=name, field=field, value=last_good and getattr(last_good, field))


def _patched(table: Table, holds: Sequence[Hold]) -> Table:
    frame = table.frame
    for hold in (hold for hold in holds if hold.field in frame.columns):
        where = pl.col("name") == hold.name
        if hold.first_day:
            days = pl.lit(hold.first_day), pl.lit(hold.last_day)
            where &= pl.col("day").cast(pl.String).is_between(*days)
        value = pl.when(where).then(pl.lit(hold.value)).otherwise(hold.field)
        frame = frame.with_columns(value.alias(hold.field))
    return table if frame is table.frame else replace(table, frame=frame)


def _days(table: Table) -> dict[str, set[date]]:
    boards = table.rows.group_by("board").agg(pl.col("day").unique())
    return {board: set(map(date.fromisoformat, days)) for board, days in boards.iter_rows()}
