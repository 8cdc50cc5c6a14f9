"""The days of a refitted board, which come from its models' dates and not from the clock."""

from datetime import date

from tracker.domain import LISTING, Entrant, History, Side


def current_day(history: History) -> date:
    newest = history.snapshots[-1].day
    if not history.board.refitted:
        return newest
    labelled = [e for e in rated(history) if e.model.side in (Side.OPEN, Side.CLOSED)]
    return max(arrivals(labelled, newest), default=newest)


def rated(history: History) -> list[Entrant]:
    return [history.entrants[entry[LISTING]] for entry in history.snapshots[-1].entries]


def arrivals(entrants: list[Entrant], last: date) -> set[date]:
    """The days on which one of the models was released, or its weights were."""
    weights = (entrant.model.open_from for entrant in entrants)
    releases = {entrant.available.day for entrant in entrants if entrant.available}
    return releases | {dated.day for dated in weights if dated and dated.day <= last}
