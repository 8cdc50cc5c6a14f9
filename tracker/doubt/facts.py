"""Finds the surprises in what a file says of a model: its side, licence, size, link and dates."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import Any

import polars as pl

from tracker.catalog import claims
from tracker.catalog.changes import differ, field_of, value_of
from tracker.domain import FACTS, WAIT, Dated, Listing, Side, Sighting, Tier
from tracker.figures.dataset import Dataset
from tracker.ingest.rows import Table
from tracker.sources import hub
from tracker.store.holds import FACT_OF
from tracker.store.tables import Doubt, File

REFIT_DAYS = 240  # Epoch's refits have moved dates by up to 226 days
MANY_DATES = 5  # moved at once, they are a refit too


TEXTS = {
    "side": "now lists {name} as {now}, not {was}",
    "licence": "now gives {name} another kind of licence than {was}",
    "date": "has moved the release date of {name} far",
    "size": "has changed the size of {name} much",
    "link": "links to other weights for {name}",
}


def surprises(
    data: Dataset, file: File, day: date, tables: Sequence[Table], is_refit: bool, is_first: bool
) -> list[Doubt]:
    stored = claims.without_defaults(data.queries.sightings([file.source]))
    stored = [seen for seen in stored if seen.file == file.name]
    before, start = _newest(stored), min((seen.first_day for seen in stored), default=day)
    served = claims.without_defaults([s for table in tables for s in _served(file, day, table)])
    found: dict[tuple[str, str, str], Doubt] = {}
    for name, own in _newest(served).items():
        known = before.get(name, [])
        for seen in (seen for seen in own if all(seen.listing != k.listing for k in known)):
            former = known or ([] if is_first else _under_other_names(data, seen))
            is_recent = all(start < s.first_day >= seen.last_day - WAIT for s in former)
            for doubt in _of_listing(data, seen, former, is_first):
                if doubt.now == Side.CLOSED and is_recent and _alone_said_open(data, seen):
                    continue
                doubt.first_day, doubt.last_day = _first_day(doubt, served), seen.last_day
                found.setdefault((name, doubt.field, doubt.served), doubt)
    is_refit |= (
        sum(d.kind == "date" and bool(d.was and d.now) for d in found.values()) >= MANY_DATES
    )
    return [d for d in found.values() if not (is_refit and _is_within_a_refit(d))]


def _served(file: File, day: date, table: Table) -> Iterator[Sighting]:
    if table.part.kind == "prices":
        return
    rows = table.rows if table.part.boards else table.rows.with_columns(day=pl.lit(str(day)))
    fields = [name for name in rows.columns if name in FACTS or name in Listing._fields]
    days = rows.group_by(fields).agg(first=pl.min("day"), last=pl.max("day")).sort(fields)
    for row in days.iter_rows(named=True):
        first, last = map(date.fromisoformat, (row["first"], row["last"]))
        yield Sighting(file.source, file.name, Listing.of(row), first, last)


def _newest(sightings: Sequence[Sighting]) -> dict[str, list[Sighting]]:
    """What is said under each name on the last day that has it."""
    found: dict[str, list[Sighting]] = defaultdict(list)
    for seen in sorted(sightings, key=claims.recency, reverse=True):
        if not (own := found[seen.listing.name]) or own[0].last_day == seen.last_day:
            own.append(seen)
    return found


def _first_day(doubt: Doubt, served: Sequence[Sighting]) -> date:
    """Since when the file has said this, and nothing else."""
    own = [seen for seen in served if seen.listing.name == doubt.name]
    same = [seen for seen in own if seen.listing.as_row().get(doubt.field, "") == doubt.served]
    last = max(seen.last_day for seen in same)
    ends = [seen.last_day + timedelta(1) for seen in own if seen not in same]
    return min(last, max([min(seen.first_day for seen in same), *ends]))


def _under_other_names(data: Dataset, seen: Sighting) -> list[Sighting]:
    catalog = data.public.catalogs.main
    own = [s for s in catalog.sightings(catalog.key(seen.listing.name)) if s[:2] == seen[:2]]
    return [s for s in own if s.last_day == max(other.last_day for other in own)]


def _alone_said_open(data: Dataset, seen: Sighting) -> bool:
    """A source may take back at once the weights that it alone has just reported."""
    catalog = data.public.catalogs.main
    said = catalog.claims(catalog.key(seen.listing.name))
    return all(claim.origin == seen.source for claim in said if claim.value is Side.OPEN)


def _of_listing(
    data: Dataset, seen: Sighting, former: Sequence[Sighting], is_first: bool
) -> Iterator[Doubt]:
    name, curated = seen.listing.name, data.catalogs.curated
    for kind, text in TEXTS.items():
        field = field_of(fact := FACT_OF.get(kind, kind))
        served = seen.listing.as_row().get(field, "")
        texts = [s.listing.as_row().get(field, "") for s in former]
        if served in texts or not (served or any(texts)):
            continue
        now = value_of(fact, seen.source, served, curated)
        said = {t: value for t in texts if (value := value_of(fact, seen.source, t, curated))}
        kept, was = next(iter(said.items()), (next(iter(texts), ""), None))
        if said:
            # A size or a link that is no longer given is no loss, as the last one stays.
            is_odd = (
                all(differ(fact, v, now) for v in said.values())
                if now
                else kind in ("side", "date")
            )
        elif kind == "link":
            is_odd = bool(now) and not hub.is_known_host(served)
        else:
            was = None if is_first or not now else _overturned(data, seen, fact, now)
            is_odd = was is not None
        if is_odd:
            was, now = (v if isinstance(v, float) else str(v or "") for v in (was, now))
            text = text.format(name=name, was=was, now=now or "unknown")
            yield Doubt(
                kind=kind,
                name=name,
                text=text,
                was=was,
                now=now,
                field=field,
                served=served,
                kept=kept,
            )


def _overturned(data: Dataset, seen: Sighting, fact: str, now: Any) -> Any:
    """A source's first word is news, unless it flatters a known model against what is believed."""
    catalog = data.public.catalogs.main
    key = catalog.key(seen.listing.name)
    used = next((c for c in catalog.claims(key) if c.fact == fact), None)
    if not (used and differ(fact, used.value, now)):
        return None
    outranks = any(
        c.fact == fact and c.rank < used.rank for c in claims.from_listing(seen, catalog.curated)
    )
    match fact:
        case "side":
            is_odd = used.value is Side.CLOSED and now is Side.OPEN
        case "licence":
            is_odd = outranks and used.value.kind != "unrecognised" and used.value.tier is Tier.ANY
        case "params_billions":
            is_odd = outranks and now < used.value / 2
        case _:
            is_odd = outranks and abs((now.day - used.value.day).days) > REFIT_DAYS
    return used.value if is_odd else None


def _is_within_a_refit(doubt: Doubt) -> bool:
    if doubt.kind != "date" or not (doubt.was and doubt.now):
        return False
    was, now = (Dated.parse(str(day)).day for day in (doubt.was, doubt.now))
    return abs((now - was).days) <= REFIT_DAYS
