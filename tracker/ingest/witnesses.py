"""Whether anyone but the source of a change vouches for it."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from functools import cached_property

from tracker.analysis import price_doubt
from tracker.analysis.doubt import WAIT, Change, Value, tier
from tracker.catalog import claims
from tracker.domain import Dated, Licence, Side
from tracker.figures.dataset import Dataset

FACTS = {"side": "side", "licence": "licence", "date": "released"}


class Witnesses:
    """They speak from what is stored, and from their own changes that are held."""

    def __init__(self, data: Dataset, source: str) -> None:
        self._data, self._source = data, source
        self._held = [doubt for doubt in data.queries.doubts() if doubt.source != source]

    def confirm(self, change: Change) -> bool:
        said = defaultdict(list)
        for origin, value in self._stored(change):
            said[origin].append(value)
        for doubt in self._held:
            if (doubt.kind, doubt.subject) == (change.kind, change.subject):
                said[doubt.source] = [doubt.now]
        said.pop(self._source, None)
        # A source's older files go on saying "closed" after the weights are out.
        enough = all if change.now == Side.CLOSED else any
        return any(
            enough(change.agrees(value, change.now) for value in values) for values in said.values()
        )

    def _stored(self, change: Change) -> Iterator[tuple[str, Value]]:
        if change.kind == "price":
            yield from self._prices.get(change.subject, ())
        elif change.kind in FACTS and self._data.catalogs.main.knows(change.subject):
            for claim in self._data.catalogs.main.claims(change.subject):
                if claim.fact == FACTS[change.kind] and (value := _value(claim.value)):
                    yield claim.origin, value

    @cached_property
    def _prices(self) -> dict[str, list[tuple[str, Value]]]:
        found: dict[str, list[tuple[str, Value]]] = defaultdict(list)
        for price in self._data.prices:
            key = self._data.catalogs.main.key(price.name)
            for subject, usd in price_doubt.amounts(key, price).items():
                found[subject].append((price.source, usd))
        return found


def is_own_to_say(change: Change, source: str, day: date, before: Dataset, after: Dataset) -> bool:
    """Whether the change contradicts nothing that was well founded, and so needs no witness."""
    if change.kind not in ("side", "licence") or not before.catalogs.main.knows(change.subject):
        return False
    used = {claim.fact: claim for claim in reversed(before.catalogs.main.claims(change.subject))}
    if change.kind == "licence":
        # A source names a licence of which the others had only a rough idea.
        licence = used.get("licence")
        return not licence or (licence.value.kind != "known" and licence.origin != source)
    # A new model counts as open on one source's word only until a more trusted one speaks.
    seen = before.catalogs.main.sightings(change.subject)
    others = {sighting.source for sighting in seen}
    is_new = all(day - sighting.first_day <= WAIT for sighting in seen)
    if change.now == Side.CLOSED and is_new and len(others) == 1 and source not in others:
        return True
    # A source takes back, without a trace, weights that nobody else had reported.
    was_alone = "open_from" in used and used["open_from"].origin == source
    return was_alone and Side.OPEN not in map(
        claims.side, after.catalogs.main.sightings(change.subject)
    )


def _value(claimed: object) -> str:
    """Empty if the claim is too vague to confirm anything."""
    match claimed:
        case Licence(kind="unrecognised") | Dated(no_later_than=True):
            return ""
        case Licence():
            return tier(claimed)
        case Dated():
            return str(claimed.day)
    return str(claimed)
