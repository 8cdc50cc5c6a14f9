"""Takes out of the user's catalog.toml all that no public source speaks of."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from tracker.catalog.catalog import Catalog
from tracker.catalog.claims import licence_of
from tracker.catalog.curated import USER, Curated, ModelEntry, Stated
from tracker.catalog.names import key, presentable
from tracker.domain import Listing
from tracker.sources.labels import squash

NO_PROSE = {"note": "", "evidence": "", "disputed": None}


def public_part(whole: Catalog, listings: Collection[Listing]) -> Curated:
    """The entries that may be published. `whole` has all of them, and `listings` are public."""
    curated = whole.curated
    ours = [stated for stated in curated.models if stated.origin != USER]
    spellings = _spellings(whole, ours, listings)
    own: list[ModelEntry] = []
    withheld: dict[str, str] = {}
    for entry in whole.overrides():
        if known := spellings.get(whole.key(entry.name)):
            own.append(_respelled(entry, known))
            withheld |= {n: own[-1].name for n in (entry.name, *entry.aliases) if n not in known}
        else:
            withheld[entry.name] = ""

    models = [*ours, *(Stated(USER, entry) for entry in own)]
    labels = {listing.label for listing in listings}
    terms = [licence_of(label, curated) for label in labels]
    terms += map(curated.licence, labels | {e.licence for _, e in models if e.licence})
    used = {licence.name for licence in terms if licence}
    theirs = set(map(id, curated.own))  # an entry of the user's may equal one of ours
    licences = [
        e for e in curated.licences if id(e) not in theirs or curated.licence(e.name).name in used
    ]
    spelled = {it.maker for it in listings} | {e.maker for _, e in models if e.maker}
    named = list(map(curated.maker, spelled))
    makers = [e for e in curated.makers if id(e) not in theirs or e in named]
    return replace(
        curated,
        models=models,
        licences=licences,
        makers=makers,
        own=[*own, *(e for e in (*licences, *makers) if id(e) in theirs)],
        withheld=withheld,
    )


def _spellings(
    whole: Catalog, ours: Sequence[Stated], listings: Iterable[Listing]
) -> dict[str, list[str]]:
    """The public names of each model, in the order in which the catalog prefers them."""
    names = [name for _, entry in reversed(ours) for name in (entry.name, *entry.aliases)]
    names += [name for e in whole.overrides() for name in whole.listed_names(whole.key(e.name))]
    found: dict[str, list[str]] = defaultdict(list)
    for name in dict.fromkeys([*names, *sorted(listing.name for listing in listings)]):
        found[whole.key(name)] += [presentable(name), name]
    return found


def _respelled(entry: ModelEntry, known: Sequence[str]) -> ModelEntry:
    """The entry under public names alone. Even a spelling, as in `our-team/o3`, may be secret."""
    alike = {key(name): name for name in reversed(known)}
    name, *aliases = (
        name if name in known else alike.get(key(name)) for name in (entry.name, *entry.aliases)
    )
    names = {"name": name or known[0], "aliases": tuple(filter(None, aliases))}
    # What is written beside a secret name is likely to be about it.
    has_secret = set(map(squash, (entry.name, *entry.aliases))) - set(map(squash, known))
    public: ModelEntry = entry.model_copy(update=names | NO_PROSE if has_secret else names)
    return public
