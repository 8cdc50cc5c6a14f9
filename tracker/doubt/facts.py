"""Finds the surprises in what a file says of a model: its side, licence, size, link and dates."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import date, timedelta
from typing import Any

import polars as pl

from tracker.catalog import claims
from tracker.catalog.catalog import Catalog
from tracker.catalog.changes import differ, field_of, value_of
from tracker.domain import FACTS, WAIT, Dated, Listing, Side, Sighting, Tier
from tracker.figures.dataset import Dataset
from tracker.ingest.rows import Table
from tracker.sources import hub
from tracker.store.holds import FACT_OF
from tracker.store.tables import Doubt, File

REFIT = timedelta(days=240)  # Epoch's refits have moved dates by up to 226 days
MANY_DATES = 5  # moved at once, they are a refit too
TEXTS = {
    "side": "now lists {name} as {now}, not {was}",
    "licence": "now gives {name} another kind of licence than {was}",
    "date": "has moved the release date of {name} far",
    "size": "has changed the size of {name} much",
    "link": "links to other weights for {name}",
}
FLATTERS: dict[str, Callable[[Any, Any], bool]] = {
    "side": lambda was, now: (was, now) == (Side.CLOSED, Side.OPEN),
    "licence": lambda was, _: was.kind != "unrecognised" and was.tier is Tier.ANY,
    "params_billions": lambda was, now: now < was / 2,
    "released": lambda was, now: abs(now.day - was.day) > REFIT,
}


def surprises(
    data: Dataset, file: File, day: date, tables: Sequence[Table], is_refit: bool, is_first: bool
) -> list[Doubt]:
    """`is_first` if the source has given nothing yet. Only the order of trust judges it then."""
    stored = [seen for seen in data.queries.sightings([file.source]) if seen.file == file.name]
    before = _by_name(claims.without_defaults(stored))
    start = min((seen.first_day for seen in stored), default=day)
    if is_first and not stored:  # only a link can surprise, and a large table has none
        tables = [table for table in tables if "weights_url" in table.rows.columns]
    listed = (_served(file, day, table) for table in tables if table.part.kind != "prices")
    served = claims.without_defaults([seen for some in listed for seen in some])
    found: dict[tuple[str, str, str], Doubt] = {}
    for name, own in _by_name(served).items():
        known = [seen.listing for seen in _newest(before.get(name, []))]
        for seen in (seen for seen in _newest(own) if seen.listing not in known):
            if not (former := before.get(name, [])) and not is_first:  # it may have been renamed
                catalog = data.catalogs.main
                former = [s for s in catalog.sightings(catalog.key(name)) if s[:2] == seen[:2]]
            is_recent = all(start < s.first_day >= seen.last_day - WAIT for s in _newest(former))
            for doubt in _of_listing(data, seen, former, is_first):
                # A source may take back at once the weights that it alone has just reported.
                if not (doubt.now == Side.CLOSED and is_recent and _is_alone(data, seen)):
                    doubt.first_day, doubt.last_day = _first_day(doubt, own), seen.last_day
                    found.setdefault((name, doubt.field, doubt.served), doubt)
    dates = {key: d for key, d in found.items() if d.kind == "date" and d.kept and d.served}
    for key, doubt in dates.items() if is_refit or len(dates) >= MANY_DATES else ():
        if abs(Dated.parse(doubt.kept).day - Dated.parse(doubt.served).day) <= REFIT:
            del found[key]
    return list(found.values())


def _served(file: File, day: date, table: Table) -> Iterator[Sighting]:
    rows = table.rows if table.part.boards else table.rows.with_columns(day=pl.lit(str(day)))
    fields = [name for name in rows.columns if name in FACTS or name in Listing._fields]
    days = rows.group_by(fields).agg(first=pl.min("day"), last=pl.max("day")).sort(fields)
    for row in days.iter_rows(named=True):
        first, last = map(date.fromisoformat, (row["first"], row["last"]))
        yield Sighting(file.source, file.name, Listing.of(row), first, last)


def _by_name(sightings: Sequence[Sighting]) -> dict[str, list[Sighting]]:
    found = defaultdict(list)
    for seen in sorted(sightings, key=claims.recency, reverse=True):
        found[seen.listing.name].append(seen)
    return found


def _newest(sightings: Sequence[Sighting]) -> list[Sighting]:
    last_day = max((seen.last_day for seen in sightings), default=None)
    return [seen for seen in sightings if seen.last_day == last_day]


def _first_day(doubt: Doubt, own: Sequence[Sighting]) -> date:
    """Since when the file has said this, and nothing else."""
    same = [seen for seen in own if seen.listing.as_row().get(doubt.field, "") == doubt.served]
    last = max(seen.last_day for seen in same)
    ends = [seen.last_day + timedelta(1) for seen in own if seen not in same]
    return min(last, max([min(seen.first_day for seen in same), *ends]))


def _is_alone(data: Dataset, seen: Sighting) -> bool:
    said = data.catalogs.main.claims(data.catalogs.main.key(seen.listing.name))
    return all(claim.origin == seen.source for claim in said if claim.value is Side.OPEN)


def _joins(data: Dataset, name: str, link: str) -> bool:
    """Whether a link would join a model to another, whose repository it is."""
    catalog = data.catalogs.main
    owner = catalog.key(hub.repository(link))
    return catalog.knows(owner) and owner != catalog.key(name)


def _of_listing(
    data: Dataset, seen: Sighting, former: Sequence[Sighting], is_first: bool
) -> Iterator[Doubt]:
    name, curated, row = seen.listing.name, data.catalogs.curated, seen.listing.as_row()
    for kind, text in TEXTS.items():
        field = field_of(fact := FACT_OF.get(kind, kind))
        texts = {s: s.listing.as_row().get(field, "") for s in former}
        served, last = row.get(field, ""), [texts[s] for s in _newest(former)] or [""]
        if served in last or (is_first and not former and kind != "link"):
            continue
        now = value_of(fact, seen.source, served, curated)
        # A blank in between does not make the next value a first one.
        values = {s: v for s in former if (v := value_of(fact, seen.source, texts[s], curated))}
        said = {texts[s]: values[s] for s in _newest(list(values))}
        kept, was = next(iter(said.items()), (last[0], None))
        if not now:  # a size or link that is no longer given is no loss, as the last one stays
            is_lost = (
                claims.side(seen) is Side.OPEN if kind == "licence" else kind in ("side", "date")
            )
            is_odd = is_lost and any(texts[s] in last for s in values)
        elif said:
            is_odd = all(differ(fact, value, now) for value in said.values())
        elif kind == "link":
            is_odd = not hub.is_known_host(served) or bool(former and _joins(data, name, served))
        else:
            is_odd = bool(was := _flattered(data.catalogs.main, seen, fact, now))
        if is_odd:
            was, now = (v if isinstance(v, float) else str(v or "") for v in (was, now))
            text = text.format(name=name, was=was, now=now or "unknown")
            cell: dict[str, Any] = {"field": field, "served": served, "kept": kept}
            yield Doubt(kind=kind, name=name, text=text, was=was, now=now, **cell)


def _flattered(catalog: Catalog, seen: Sighting, fact: str, now: Any) -> Any:
    """A first word is news, unless it would flatter a known model. Returns the value at stake."""
    used = next((c for c in catalog.claims(catalog.key(seen.listing.name)) if c.fact == fact), None)
    if not (used and differ(fact, used.value, now)):
        return None
    own = (claim for claim in claims.from_listing(seen, catalog.curated) if claim.fact == fact)
    # New weights outrank whoever says "closed".
    would_count = fact == "side" or any(claim.rank < used.rank for claim in own)
    return used.value if would_count and FLATTERS[fact](used.value, now) else None
