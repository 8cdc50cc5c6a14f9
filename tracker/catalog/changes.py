"""When two values of a fact differ, and what follows when a source has changed its word."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date
from typing import Any

from tracker.catalog.claims import CHANGE_RANK, LAST_RANK, Claim, from_listing
from tracker.catalog.curated import CURATED, Curated
from tracker.domain import FACTS, Change, Dated, FactType, Licence, Listing, Side, Sighting, Tier
from tracker.sources import SOURCES
from tracker.sources.hub import repository


def _dates_differ(one: Dated, other: Dated) -> bool:
    return not (one.no_later_than or other.no_later_than) and abs((one.day - other.day).days) > 31


def _licences_differ(one: Licence, other: Licence) -> bool:
    if "unrecognised" in (one.kind, other.kind):
        return False
    if "class" in (one.kind, other.kind):
        return (one.tier is Tier.ANY) != (other.tier is Tier.ANY)
    return one.tier != other.tier


def _amounts_differ(one: float, other: float) -> bool:
    return not 0.75 < one / other < 1.33


# When two values of a fact differ by enough to mislead.
CONTRADICTS: dict[str, Callable[[Any, Any], bool]] = {
    "side": lambda one, other: (one is Side.OPEN) != (other is Side.OPEN),
    "released": _dates_differ,
    "licence": _licences_differ,
    "params_billions": _amounts_differ,
} | {name: _amounts_differ for name, fact in FACTS.items() if fact.type is FactType.COUNT}


def differ(fact: str, one: Any, other: Any) -> bool:
    """Whether it would be a surprise if one value took the place of the other."""
    if fact == "weights_url":
        return (repository(one) or one).casefold() != (repository(other) or other).casefold()
    if fact == "licence" and "class" not in (one.kind, other.kind):
        return (one.tier, one.excludes) != (other.tier, other.excludes)
    if fact == "licence" and one.kind == other.kind:
        return bool(one.tier != other.tier)
    return CONTRADICTS[fact](one, other)


def confirms(fact: str, witness: Any, value: Any) -> bool:
    """A vague claim confirms nothing: a first appearance, or a class for a named licence."""
    match witness:
        case Dated(no_later_than=True) | Side.UNAVAILABLE:
            return False
        case Licence(kind="unrecognised"):
            return bool(witness == value)
        case Licence(kind="class") if value.kind != "class":
            return False
    return not differ(fact, witness, value)


def field_of(fact: str) -> str:
    """The field of a listing that gives a fact."""
    return "label" if fact in ("side", "licence") else fact


def value_of(fact: str, source: str, text: str, curated: Curated) -> Any:
    """What the catalog makes of a source's own words. None if they say nothing."""
    seen = Sighting(source, "", Listing.of({field_of(fact): text}), date.min, date.min)
    value = next((c.value for c in from_listing(seen, curated) if c.fact == fact), None)
    return None if value is Side.UNAVAILABLE else value


def _changed(
    claims: Sequence[Claim], changes: Sequence[Change], curated: Curated
) -> list[tuple[Claim, Change]]:
    """Each claim that says what its source has last changed to."""
    latest = {change[:2]: change for change in sorted(changes, key=lambda change: change.day)}
    return [
        (claim, change)
        for claim in claims
        if (change := latest.get((claim.origin, claim.fact)))
        if (value := value_of(claim.fact, claim.origin, change.now, curated))
        if not differ(claim.fact, value, claim.value)
    ]


def with_changes(
    claims: Sequence[Claim], changes: Sequence[Change], curated: Curated
) -> list[Claim]:
    """New weights, and two sources that change to agree, outrank an older curated fact."""
    changed, found = _changed(claims, changes, curated), list(claims)
    for claim, change in changed:
        if claim.value is Side.OPEN:
            since = Dated(change.day, no_later_than=True)
            opened = claim._replace(note=f"Closed before, and listed as open on {change.day}")
            found.append(opened._replace(rank=CHANGE_RANK))
            found.append(opened._replace(fact="open_from", value=since, rank=LAST_RANK))
            continue
        rivals = [c for c in claims if c.fact == claim.fact and c.origin == CURATED]
        allies = [c for c, _ in changed if c.fact == claim.fact and c.origin != claim.origin]
        is_named = getattr(claim.value, "kind", "known") == "known"
        is_news = rivals and differ(claim.fact, rivals[0].value, claim.value)
        if is_news and is_named and any(confirms(c.fact, c.value, claim.value) for c in allies):
            note = f"Changed on {change.day}, in two sources that agree"
            found.append(claim._replace(rank=CHANGE_RANK, note=note))
            # The entry's remark on the outdated fact goes with it.
            found = [c for c in found if (c.fact, c.evidence) != ("disputed", rivals[0].evidence)]
    return found


def consequences(
    claims: Sequence[Claim], changes: Sequence[Change], curated: Curated
) -> Iterator[tuple[str, Any]]:
    """The fields of a Model that tell of a changed fact. `claims` are the most trusted first."""
    used = {claim.fact: claim for claim in reversed(claims)}
    for claim, change in _changed(list(used.values()), changes, curated):
        others = [c for c in claims if c.fact == claim.fact and c.origin != claim.origin]
        if not any(confirms(claim.fact, other.value, claim.value) for other in others):
            label = FACTS[claim.fact].label.lower()
            what = f"counts as {claim.value}" if claim.fact == "side" else f"has its {label}"
            yield "unconfirmed", f"{what} on the word of {SOURCES[claim.origin].title} alone"
        if claim.fact == "licence":
            outdated = (other.value for other in others if other.origin == CURATED)
            if former := next(outdated, value_of("licence", claim.origin, change.was, curated)):
                yield "former_licence", (former, change.day)


def is_outdated(used: Claim, other: Claim) -> bool:
    return other.origin == CURATED and used.rank == CHANGE_RANK
