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


def cited_models(catalogs: Iterable[Catalog]) -> list[CitedModel]:
    """Every model that the site lists, the newest first."""
    found: dict[str, CitedModel] = {}
    for catalog in catalogs:
        for model in catalog.models():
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
