"""Reads the curated files in data/ and the user's catalog.toml, which have one format."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self, TypeVar

from pydantic import (
    AfterValidator,
    BeforeValidator,
    PlainValidator,
    ValidationError,
    create_model,
    model_validator,
)

from tracker.catalog.names import key
from tracker.catalog.regions import region_code
from tracker.domain import FACTS, Dated, FactType, Licence, Side, Tier
from tracker.errors import InputError
from tracker.files import DATA, shipped
from tracker.modalities import known_modality
from tracker.sources.labels import squash
from tracker.text import digest, one_line, suggest
from tracker.tomlfile import (
    Count,
    Name,
    Positive,
    Strict,
    Text,
    WebAddress,
    expected,
    first_mistake,
    place,
    read_toml,
)

SHIPPED = [DATA / "licences.toml", DATA / "makers.toml", *sorted(DATA.glob("models/*.toml"))]
USER, CURATED = "catalog.toml", "curated"


def _dated(value: Any) -> Dated:
    with suppress(ValueError):
        if found := re.match(r"20\d\d-\d\d(-\d\d)?(?=$|[T ])", str(value).strip()):
            return Dated.parse(found[0])
    raise ValueError('expected a day such as 2026-07-27, or a month such as "2026-07"')


Day = Annotated[Any, PlainValidator(_dated)]
Region = Annotated[str, AfterValidator(region_code)]
ANY_CASE = BeforeValidator(lambda value: squash(value) if isinstance(value, str) else value)


FACT_TYPES: dict[FactType, Any] = {
    FactType.TEXT: Text,
    FactType.LINK: WebAddress,
    FactType.NUMBER: Positive,
    FactType.COUNT: Count,
    FactType.FLAG: bool,
    FactType.DAY: Day,
    FactType.COUNTRY: Region,
    FactType.MODALITY: Annotated[str, AfterValidator(known_modality)],
    FactType.LICENCE: Text,
}
_FACT_KEYS: dict[str, Any] = {
    fact.key: (FACT_TYPES[fact.type], None) for fact in FACTS.values() if fact.type in FACT_TYPES
}


class ModelEntry(create_model("Facts", __base__=Strict, **_FACT_KEYS)):  # type: ignore[misc]
    """A [[model]] table. Beside these, it has a key for each fact but the side."""

    name: Name
    aliases: tuple[Name, ...] = ()
    open: bool | None = None
    closed_as_of: Day = None
    weights_no_later_than: Day = None
    evidence: Text = ""
    note: Text = ""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.open is False and (self.weights_date or self.weights_no_later_than):
            raise ValueError("a model with a weights date is open; remove `open = false`")
        return self

    @property
    def side(self) -> Side | None:
        if self.open or self.weights_date or self.weights_no_later_than:
            return Side.OPEN
        return None if self.open is None else Side.CLOSED


class Stated(NamedTuple):
    origin: str  # USER or CURATED
    entry: ModelEntry


class LicenceEntry(Strict):
    name: Name
    spellings: tuple[Name, ...] = ()
    tier: Annotated[Tier, ANY_CASE]
    limits: Text = ""
    excludes: tuple[Region, ...] | None = None
    url: WebAddress = ""


class MakerEntry(Strict):
    name: Name
    spellings: tuple[Name, ...] = ()
    country: Region | None = None
    evidence: Text = ""


E = TypeVar("E", bound=Strict)


@dataclass(frozen=True, eq=False)
class Curated:
    """The curated entries. In each list the user's come last, and so override ours."""

    models: list[Stated]
    licences: list[LicenceEntry]
    makers: list[MakerEntry]
    own: list[Strict]  # those of them that are the user's
    shipped_digest: str
    # For the operator alone: each name that was taken out, and its model's public name, or "".
    withheld: dict[str, str] = field(default_factory=dict)

    @cached_property
    def digest(self) -> str:
        return digest(self.shipped_digest, self.own)[:8] if self.own else self.shipped_digest

    @cached_property
    def aliases(self) -> dict[str, str]:
        """Maps the key of each name and alias to its model's key."""
        found: dict[str, str] = {}
        for _, entry in self.models:
            model = found.setdefault(key(entry.name), key(entry.name))
            for alias in map(key, entry.aliases):
                # An alias that was a model of its own brings its other names along.
                if found.get(alias) == alias:
                    found = {k: model if v == alias else v for k, v in found.items()}
                found[alias] = model
        return found

    @cached_property
    def _licences(self) -> dict[str, Licence]:
        named = {
            _licence_key(e.name): Licence(e.name, e.tier, "known", e.limits, e.excludes, e.url)
            for e in self.licences
        }
        return {
            _licence_key(spelling): named[_licence_key(entry.name)]
            for entry in self.licences
            for spelling in (entry.name, *entry.spellings)
        }

    @cached_property
    def _makers(self) -> dict[str, MakerEntry]:
        return {squash(s): maker for maker in self.makers for s in (maker.name, *maker.spellings)}

    def licence(self, spelling: str) -> Licence:
        return self._licences.get(_licence_key(spelling)) or Licence(spelling, kind="unrecognised")

    def maker(self, spelling: str) -> MakerEntry | None:
        return self._makers.get(squash(spelling))


def _licence_key(spelling: str) -> str:
    return re.sub("licen[cs]e|agreement", "", squash(spelling))


def load(user_file: Path) -> Curated:
    """Reads our curated files and the user's. While that is unchanged, it is parsed once."""
    return _load(user_file, user_file.read_bytes() if user_file.is_file() else b"")


@lru_cache(maxsize=1)
def _load(user_file: Path, _content: bytes) -> Curated:
    files = {path: shipped(path) for path in SHIPPED} | {user_file: read_toml(user_file)}
    sections = ("model", "licence", "maker")
    for section, entries in files[user_file].items():
        if section not in sections:
            where = place(user_file, section)
            raise InputError(f"{where}: unknown key {section!r}. {suggest(section, sections)}")
        if not isinstance(entries, list):
            where = place(user_file, section)
            raise InputError(f"{where}: start each entry with [[{section}]] and a `name` key.")

    def read(section: str, kind: type[E]) -> list[tuple[str, E]]:
        return [
            (USER if path == user_file else CURATED, _entry(path, section, number, entry, kind))
            for path, content in files.items()
            for number, entry in enumerate(content.get(section, ()), 1)
        ]

    models = read("model", ModelEntry)
    licences, makers = read("licence", LicenceEntry), read("maker", MakerEntry)
    every: list[tuple[str, Strict]] = [*models, *licences, *makers]
    return Curated(
        [Stated(origin, entry) for origin, entry in models],
        [entry for _, entry in licences],
        [entry for _, entry in makers],
        [entry for origin, entry in every if origin == USER],
        digest(*map(shipped, [*SHIPPED, "names.toml", "labels.toml"]))[:8],
    )


def _entry(path: Path, section: str, number: int, entry: Any, kind: type[E]) -> E:
    try:
        return kind.model_validate(entry)
    except ValidationError as error:
        name = f" ({entry['name']})" if isinstance(entry, dict) and "name" in entry else ""
        keys = first_mistake(error)["loc"]
        named = "".join(f", {part}" for part in keys[:1])
        where = one_line(f"[[{section}]] number {number}{name}{named}")
        line = place(path, section, number - 1, *keys)
        raise InputError(f"{line}: {where}: {expected(error, kind.model_fields)}") from None
