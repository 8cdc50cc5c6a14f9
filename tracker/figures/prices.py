"""What language models cost, against the index's scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tracker.analysis.prices import Offer, blended, cheapest
from tracker.catalog.catalog import Catalog
from tracker.domain import Price
from tracker.figures.gaps import BoardFigures

LEVEL_STEP, LEVELS = 5, 6


class PriceLevel(NamedTuple):
    score: float
    cheapest: dict[str, Offer | None]  # on each side


@dataclass(frozen=True)
class TokenPrices:
    sample: Price  # any one of the list, for its source and its day
    offers: dict[str, list[Offer]]  # on each side
    shared: PriceLevel  # the highest that both sides reach with a priced model
    levels: list[PriceLevel]
    top: dict[str, float]


def by_model(prices: Sequence[Price], catalog: Catalog) -> dict[str, Price]:
    """The price per token of each model's key, all from the first source that has any."""
    listed = [price for price in prices if blended(price)]
    own = [price for price in listed if price.source == listed[0].source]
    # Where two names are one model, the longer names it more exactly.
    return {catalog.key(p.name): p for p in sorted(own, key=lambda p: len(p.name))}


def token_prices(
    index: BoardFigures, listed: Sequence[Price], catalog: Catalog
) -> TokenPrices | None:
    prices = by_model(listed, catalog)
    usd = {key: amount for key, price in prices.items() if (amount := blended(price))}
    ranked = index.ranked
    offers = {
        side: [Offer(rated, usd[rated.model.key]) for rated in models if rated.model.key in usd]
        for side, models in ranked.items()
    }
    if not all(offers.values()):
        return None

    def level(score: float) -> PriceLevel:
        return PriceLevel(score, {side: cheapest(priced, score) for side, priced in offers.items()})

    bests = [priced[0].rated.score for priced in offers.values()]
    steps = ((int(max(bests) // LEVEL_STEP) - n) * LEVEL_STEP for n in range(LEVELS))
    return TokenPrices(
        sample=next(iter(prices.values())),
        offers=offers,
        shared=level(min(bests)),
        levels=[level(score) for score in sorted({min(bests), *steps}, reverse=True)],
        top={side: models[0].score for side, models in ranked.items()},
    )
