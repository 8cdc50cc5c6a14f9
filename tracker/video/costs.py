"""What a second of video costs on each model, beside how often voters prefer that model."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from statistics import median
from typing import NamedTuple

from tracker.analysis.reading import win_chance
from tracker.analysis.standings import standings
from tracker.analysis.views import Role, View
from tracker.catalog.catalog import Catalog
from tracker.domain import Board, History, Model, Price, Side
from tracker.files import shipped
from tracker.sources.base import Source


class Basis(StrEnum):
    LIST_PRICE = "list price"
    HOSTED = "hosted"
    SELF_HOSTED = "self-hosted"


class Gpu(NamedTuple):
    name: str
    usd_per_hour: float
    listed: tuple[float, ...] = ()  # the providers' prices, unless the price is the user's own
    day: date | None = None
    evidence: str = ""


class Timing(NamedTuple):
    """A published time to generate one clip."""

    gpu: Gpu
    gpus: int
    wall_seconds: float
    clip_seconds: float

    @property
    def gpu_hours_per_second(self) -> float:
        return self.gpus * self.wall_seconds / self.clip_seconds / 3600

    @property
    def usd_per_second(self) -> float:
        return self.gpu_hours_per_second * self.gpu.usd_per_hour


class Rate(NamedTuple):
    model: Model
    basis: Basis
    usd_per_second: float
    resolution: str
    day: date | None
    evidence: str
    seller: str = ""
    timing: Timing | None = None
    note: str = ""


class Film(NamedTuple):
    minutes: float
    takes: float  # how many clips are generated for each one that is kept

    @property
    def seconds(self) -> float:
        return self.minutes * 60 * self.takes

    def usd(self, rate: Rate) -> float:
        return self.seconds * rate.usd_per_second


class Cost(NamedTuple):
    model: Model
    rate: Rate | None  # None if no price or timing is known
    win_chance: float | None  # against the best closed model; None if the board has not rated it


@dataclass(frozen=True)
class Costs:
    board: Board
    day: date
    best_closed: Model | None
    rows: list[Cost]  # the highest win chance first, and those with no rate last
    gpus: list[Gpu]
    prices: list[Price]  # the per-second prices that were fetched from a source

    @property
    def unpriced_leaders(self) -> int:
        """How many unpriced models have a higher win chance than every priced one."""
        best = max((row.win_chance or 0 for row in self.rows if row.rate), default=0)
        return sum((row.win_chance or 0) > best for row in self.rows)

    def within(self, view: View) -> list[Cost]:
        barred = self.left_out(view)
        return [row for row in self.rows if row.model not in barred]

    def left_out(self, view: View) -> dict[Model, Role]:
        models = (row.model for row in self.rows if row.model.side is Side.OPEN)
        return {m: role for m in models if (role := view.role(m, date.max)) is not Role.OPEN}


def gpus() -> dict[str, Gpu]:
    return {
        name: Gpu(name, round(median(usd), 2), tuple(usd), found["day"], found["evidence"])
        for name, found in shipped("video-costs.toml")["gpu"].items()
        if (usd := found["usd_per_hour"])
    }


def costs(
    history: History,
    catalog: Catalog,
    prices: Sequence[Price],
    sources: Mapping[str, Source],
    usd_per_hour: Mapping[str, float] | None = None,
) -> Costs:
    """Builds the cost table from the text-to-video `history`. `usd_per_hour` sets GPUs' prices."""
    table, *_ = standings(history)
    closed = (r for r in table.best.values() if r.model.side_on(table.day) is Side.CLOSED)
    leader = next(closed, None)
    chances = {key: win_chance(r.score - leader.score) for key, r in table.best.items() if leader}
    machines = gpus() | {name: Gpu(name, usd) for name, usd in (usd_per_hour or {}).items()}
    rates = [*sold(prices, sources, catalog), *_self_hosted(catalog, machines)]
    rows = [Cost(rate.model, rate, chances.get(rate.model.key)) for rate in rates]
    priced = {rate.model.key for rate in rates}
    rows += [Cost(r.model, None, chances.get(k)) for k, r in table.best.items() if k not in priced]
    rows.sort(key=lambda row: (not row.rate, -(row.win_chance or 0), row.model.name))
    fetched = [price for price in prices if price.usd_per_second]
    return Costs(
        table.board, table.day, leader and leader.model, rows, [*machines.values()], fetched
    )


def sold(prices: Sequence[Price], sources: Mapping[str, Source], catalog: Catalog) -> list[Rate]:
    """Returns one rate for each model sold by the second, a fetched price before a curated one."""
    found: dict[str, Rate] = {}
    for price in prices:
        if price.usd_per_second:
            model, source = catalog.find(price.name), sources[price.source]
            rate = Rate(
                model=model,
                basis=_basis(model),
                usd_per_second=price.usd_per_second,
                resolution=price.setting,
                day=price.day,
                evidence=source.url,
                seller=source.title,
            )
            found.setdefault(model.key, rate)
    for row in shipped("video-costs.toml")["hosted"]:
        model = catalog.find(row["model"])
        rate = Rate(
            model=model,
            basis=_basis(model),
            usd_per_second=row["usd_per_second"],
            resolution=row["resolution"],
            day=row.get("day"),
            evidence=row["evidence"],
            seller=row["host"],
            note=row.get("note", ""),
        )
        found.setdefault(model.key, rate)
    return list(found.values())


def _basis(model: Model) -> Basis:
    return Basis.HOSTED if model.side is Side.OPEN else Basis.LIST_PRICE


def _self_hosted(catalog: Catalog, machines: Mapping[str, Gpu]) -> Iterator[Rate]:
    for row in shipped("video-costs.toml")["timing"]:
        timing = Timing(machines[row["gpu"]], row["gpus"], row["wall_seconds"], row["clip_seconds"])
        if (model := catalog.find(row["model"])).side is Side.OPEN:
            yield Rate(
                model=model,
                basis=Basis.SELF_HOSTED,
                usd_per_second=timing.usd_per_second,
                resolution=row["resolution"],
                day=timing.gpu.day,
                evidence=row["evidence"],
                timing=timing,
                note=row["note"],
            )
