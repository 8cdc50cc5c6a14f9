"""Gives each model's page an id, so that a published address survives a rename or a merge."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count

LONGEST = 80


@dataclass(frozen=True)
class Addresses:
    ids: dict[str, str]  # by the model's key
    moved: dict[str, str]  # an id that a merge has retired, to its model's key
    new: dict[str, str]  # the names that are not stored yet, each with its id


def slug(name: str) -> str:
    plain = unicodedata.normalize("NFKD", name.replace("+", " plus ")).lower()
    return "-".join(re.findall(r"[a-z0-9]+", plain))[:LONGEST].rstrip("-") or "model"


def addresses(
    names: Mapping[str, Sequence[str]],
    stored: Sequence[tuple[str, str, str]],
    key_of: Callable[[str], str],
    withheld: Iterable[str] = (),
) -> Addresses:
    """Assigns each model its page id, reusing a published one where it can.

    `names` has each key's spellings, the shown one first. `stored` has (name, id, day) rows.
    Every spelling is stored, so that an id is found again through whichever survives a rename.
    An id that was made of a name that is now `withheld` is given up, with no redirect.
    """
    keys = {name: key for key, spelled in names.items() for name in spelled}
    secret = set(map(slug, withheld)) - set(map(slug, keys))
    stored = [row for row in stored if row[1].partition("_")[0] not in secret]
    claims: dict[str, Counter[str]] = defaultdict(Counter)
    days: dict[str, str] = {}
    for name, id_, day in stored:
        days[id_] = min(day, days.get(id_, day))
        if (key := keys.get(name) or key_of(name)) in names:
            claims[id_][key] += 1
    wanted = {key: slug(spelled[0]) for key, spelled in names.items()}
    owned = defaultdict(list)
    for id_, claimants in claims.items():
        # After a split, the id stays with the model whose name it bears.
        owner = max(sorted(claimants), key=lambda key: (wanted[key] == id_, claimants[key]))
        owned[owner].append(id_)
    ids, taken = {}, set(days)
    for key in sorted(names):
        if key in owned:
            ids[key] = min(owned[key], key=lambda id_: (days[id_], id_ != wanted[key], id_))
        else:
            numbered = (f"{wanted[key]}_{number}" for number in count(2))
            ids[key] = next(id_ for id_ in chain([wanted[key]], numbered) if id_ not in taken)
            taken.add(ids[key])
    current = {name: id_ for name, id_, _ in stored}
    return Addresses(
        ids=ids,
        moved={id_: key for key, own in owned.items() for id_ in own if id_ != ids[key]},
        new={
            name: ids[key]
            for name, key in keys.items()
            if name not in current or (key not in owned and current[name] != ids[key])
        },
    )
