"""Tells which names are one model and which are not, beyond what spelling alone can."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import permutations
from math import isclose

from tracker.catalog import claims
from tracker.catalog.curated import Curated
from tracker.catalog.names import (
    after_maker,
    is_moving_alias,
    key,
    sizes,
    stem,
    variant,
    without_size,
)
from tracker.domain import Side, Sighting
from tracker.sources.hub import repository
from tracker.sources.labels import squash


def join(sightings: Sequence[Sighting], curated: Curated) -> dict[str, str]:
    """Maps a name's key to its model's key, wherever the two differ."""
    joined, named = dict(curated.aliases), set(curated.aliases.values())
    listed = {key(sighting.listing.name) for sighting in sightings} | joined.keys()
    rated = {key(sighting.listing.name) for sighting in sightings if sighting.modality}

    def model(name_key: str) -> str:
        while (parent := joined.get(name_key, name_key)) != name_key:
            name_key = parent
        return name_key

    def unite(keys: set[str]) -> None:
        first, *others = sorted(set(map(model, keys)), key=lambda k: (k not in named, len(k), k))
        # Two curated models stay apart, whatever a source says.
        joined.update({other: first for other in others if other not in named})

    for keys in (*_released_together(sightings), *_dated_alike(listed)):
        unite(keys)
    # A provider's id that no board uses may still be a rated model's.
    taken = rated | joined.keys() | set(joined.values())
    ids = [s for s in sightings if s.listing.name.count("/") == 1]
    own_ids = {(s.source, model(key(s.listing.name))) for s in ids}
    for sighting in sorted(ids, key=lambda s: (s.source, s.listing.name)):
        name = sighting.listing.name
        if key(name) in taken or is_moving_alias(name):
            continue
        # In `runway/gen-4.5` the lab is a part of the name. Or its repository bears the name.
        spellings = [name.replace("/", " "), repository(sighting.listing.weights_url)]
        for other in filter(None, spellings):
            meant = model(key(other))
            if key(other) in listed and (sighting.source, meant) not in own_ids:
                joined[key(name)] = meant
                taken |= {key(name), meant}
                break
    for keys in list(_spelled_out(sightings, curated, model)):
        unite(keys)
    return {name_key: model(name_key) for name_key in joined}


def _released_together(sightings: Sequence[Sighting]) -> Iterator[set[str]]:
    """Names that differ only by a date or by "preview", and that one source releases on one day."""
    newest = {
        (sighting.source, sighting.listing.name): sighting
        for sighting in sorted(sightings, key=claims.recency)
        if len(sighting.listing.released) == len("YYYY-MM-DD")
    }
    alike: dict[tuple[str, str, str], set[str]] = defaultdict(set)
    for (source, name), sighting in newest.items():
        alike[source, sighting.listing.released, stem(key(name))].add(key(name))
    for _, keys in sorted(alike.items()):
        dates = {name_key.partition("@")[2] for name_key in keys} - {""}
        # Two builds with different dates are two models, even if a source dates them alike.
        # One numbered date and one named month, such as 0528 and May 2025, are one.
        if len({stamp.isdigit() for stamp in dates}) == len(dates):
            yield keys


def _dated_alike(keys: Collection[str]) -> Iterator[set[str]]:
    """Names whose day is written with its year and without, as 20261017 and 1017."""
    alike: dict[tuple[str, str], set[str]] = defaultdict(set)
    years: dict[tuple[str, str], set[str]] = defaultdict(set)
    for name_key in keys:
        undated, _, stamp = name_key.partition("@")
        if stamp.isdigit() and "01" <= (day := stamp[-4:])[:2] <= "12":
            alike[undated, day].add(name_key)
            years[undated, day].add(stamp[-6:-4])
    return (alike[build] for build in sorted(alike) if len(years[build] - {""}) == 1)


def _spelled_out(
    sightings: Sequence[Sighting], curated: Curated, model: Callable[[str], str]
) -> Iterator[set[str]]:
    """A model's name, and the same with its own maker before it or its own total size after it."""

    def maker_of(spelling: str) -> str:
        return squash(known.name if (known := curated.maker(spelling)) else spelling)

    makers: dict[str, set[str]] = defaultdict(set)
    totals: dict[str, set[float]] = defaultdict(set)
    for listing in {sighting.listing for sighting in sightings}:
        makers[meant := model(key(listing.name))].add(listing.maker)
        if total := dict(listing.facts).get("params_billions"):
            totals[meant].add(float(total))
    names = sorted({sighting.listing.name for sighting in sightings})
    # A plain name may stand for a family, so every size that is listed under it must agree.
    for name in names:
        if (plain := without_size(key(name))) != key(name) and model(plain) in totals:
            totals[model(plain)].add(sizes(name).params_billions or 0)
    for _, entry in curated.models:
        makers[meant := model(key(entry.name))].add(entry.maker or "")
        if entry.params_billions:
            totals[meant] = {entry.params_billions}

    spellings = {squash(s) for maker in curated.makers for s in (maker.name, *maker.spellings)}
    spellings.update(map(squash, set().union(*makers.values())))
    for name in names:
        for maker, rest in [("", key(name)), *after_maker(name, spellings)]:
            for short in sorted({rest, without_size(rest)} - {key(name)}):
                meant = model(short)
                is_own_maker = not maker or maker_of(maker) in map(maker_of, makers[meant])
                if is_own_maker and (short == rest or _states(name, totals[meant])):
                    yield {key(name), short}


def _states(name: str, totals: Collection[float]) -> bool:
    """Whether a name's size is each total, or that rounded: 1T is 1,040B, but 70B is not 72B."""
    if not (totals and (size := sizes(name).params_billions)):
        return False
    digits = -2 if size >= 1000 else 0 if size.is_integer() else 1
    return all(size in (it, round(it, digits)) and isclose(size, it, rel_tol=0.05) for it in totals)


def apart(sightings: Sequence[Sighting], stated: Side | None, curated: Curated) -> dict[str, Side]:
    """Of one key's names, those that a snapshot put on another side than the model, with that side.

    `stated` is the side that the curated files give the model.
    """

    def side(sighting: Sighting) -> Side:
        unproven = claims.is_unproven(sighting.listing.label, sighting.source, curated)
        return Side.UNKNOWN if unproven else claims.side(sighting)

    labelled = [s for s in sightings if claims.side(s) in (Side.OPEN, Side.CLOSED)]
    if len(set(map(side, labelled))) < 2:
        return {}
    newest = {(s.source, s.file, s.listing.name): s for s in sorted(labelled, key=claims.recency)}
    by_trust = sorted(newest.values(), key=lambda s: claims.rank(s) or 0)

    def doubtfulness(sighting: Sighting) -> tuple[bool, object, int, str]:
        elsewhere = (s for s in by_trust if s.source != sighting.source)
        believed = stated or next(map(claims.side, elsewhere), None)
        name = sighting.listing.name
        return claims.side(sighting) is not believed, sighting.first_day, len(variant(name)), name

    return {
        other.listing.name: side(other)
        for one, other in permutations(newest.values(), 2)
        if (one.source, one.file) == (other.source, other.file)
        and side(one) is not side(other)
        and max(one.first_day, other.first_day) <= min(one.last_day, other.last_day)
        and doubtfulness(one) < doubtfulness(other)
    }
