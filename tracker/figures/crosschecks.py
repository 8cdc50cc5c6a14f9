"""Checks on the index's lag: other definitions of it, earlier fits, and China against the US."""

from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

from tracker.analysis.days import current_day
from tracker.analysis.definitions import DEFINITIONS
from tracker.analysis.reading import Reading
from tracker.analysis.series import DAY, YEAR, Series
from tracker.analysis.walk import walk
from tracker.domain import Entrant, History, Side
from tracker.figures.gaps import BoardFigures
from tracker.figures.histories import Histories
from tracker.figures.verdicts import earlier_fits
from tracker.files import shipped

# The analysis knows two sides, so each country plays one.
PARTS = {"CN": Side.OPEN, "US": Side.CLOSED}


class Definition(NamedTuple):
    title: str
    by: str
    url: str
    first_day: date
    last_day: date
    months: float | None  # as published
    same_window: float | None
    last_year: float | None


class Refit(NamedTuple):
    then: Reading
    now: Reading | None


@dataclass(frozen=True)
class Crosschecks:
    definitions: list[Definition]
    refits: list[Refit]
    china_behind_us: Series | None


def crosschecks(index: BoardFigures, histories: Histories) -> Crosschecks:
    board = index.series.board
    countries = _countries(histories.of(board))
    return Crosschecks(
        definitions=_definitions(index),
        refits=[
            Refit(fit.current, index.series.on(fit.day))
            for fit in earlier_fits(histories, board)
            if fit.current
        ],
        china_behind_us=countries if countries.current else None,
    )


def _definitions(index: BoardFigures) -> list[Definition]:
    found, series, records = [], index.series, index.records
    for published in shipped("published.toml")["figure"]:
        title, measure = DEFINITIONS[published["definition"]]
        first, last = published["first_day"], published["last_day"]
        found.append(
            Definition(
                title=title,
                by=published["by"],
                url=published["url"],
                first_day=first,
                last_day=last,
                months=published.get("months"),
                same_window=measure(series, records, first, last) if last <= series.day else None,
                last_year=measure(series, records, series.day - YEAR + DAY, series.day),
            )
        )
    return found


def _countries(history: History) -> Series:
    return replace(walk(as_countries(history)), day=current_day(history))


def as_countries(history: History) -> History:
    def cast(entrant: Entrant) -> Entrant:
        model = entrant.model
        plays = model.side is not Side.UNAVAILABLE and model.country in PARTS
        side = PARTS[model.country] if plays else Side.UNAVAILABLE
        return entrant._replace(model=replace(model, side=side, open_from=None))

    entrants = {id_: cast(entrant) for id_, entrant in history.entrants.items()}
    return replace(history, entrants=entrants)
