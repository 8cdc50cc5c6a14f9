"""Each model's facts, with where they came from."""

from collections.abc import Iterable
from typing import NamedTuple

from tracker.catalog.catalog import Catalog
from tracker.catalog.curated import CURATED, USER
from tracker.domain import Model


class Evidence(NamedTuple):
    origin: str
    address: str
    is_curated: bool
    note: str


class CitedModel(NamedTuple):
    model: Model
    evidence: dict[str, Evidence]  # by the field of Model that rests on it


def shown_models(catalog: Catalog, private: bool) -> list[Model]:
    """The models that a site may list. One that only catalog.toml knows may be a secret."""
    shipped = {catalog.key(e.name) for origin, e in catalog.curated.models if origin != USER}
    return [m for m in catalog.models() if private or catalog.is_listed(m.key) or m.key in shipped]


def cited_models(catalogs: Iterable[Catalog], private: bool) -> list[CitedModel]:
    """Every model that the site lists, the newest first."""
    found: dict[str, CitedModel] = {}
    for catalog in catalogs:
        for model in shown_models(catalog, private):
            if model.key not in found:
                found[model.key] = CitedModel(model, _evidence(catalog, model))
    return sorted(found.values(), key=lambda cited: _newness(cited.model), reverse=True)


def _newness(model: Model) -> tuple[bool, str]:
    released = model.released
    return bool(released and not released.no_later_than), str(released.day if released else "")


def _evidence(catalog: Catalog, model: Model) -> dict[str, Evidence]:
    return {
        claim.fact: Evidence(
            claim.origin, claim.evidence, claim.origin in (CURATED, USER), claim.note
        )
        for claim in reversed(catalog.claims(model.key))
    }
