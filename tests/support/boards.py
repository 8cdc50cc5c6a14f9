"""Small histories for the pure analysis, written inline."""

from datetime import date, timedelta

from tracker.analysis.views import EVERY_MODEL
from tracker.analysis.walk import walk
from tracker.domain import ELO, Board, Dated, Entrant, History, Model, Side, Snapshot
from tracker.figures.gaps import board_figures

START = date(2024, 1, 1)


def day(number):
    return START + timedelta(number)


def rated(name, score, released=0, margin=None, votes=None, variant="", seen=False, **facts):
    """A name that starts with `o` is open, one with `c` is closed, and any other is unknown."""
    side = {"o": Side.OPEN, "c": Side.CLOSED}.get(name[0].lower(), Side.UNKNOWN)
    model = Model(**{"key": name, "name": name, "side": side} | facts)
    entrant = Entrant(name, variant, model, Dated(day(released), no_later_than=seen))
    bounds = (None, None) if margin is None else (score - margin, score + margin)
    return entrant, score, *bounds, votes


def history(snapshots, scales=None, **facts):
    """`snapshots` maps a day's number to its entries."""
    ids = {}
    made = [
        Snapshot(
            day(number),
            [(ids.setdefault(entrant, len(ids)), *rest) for entrant, *rest in entries],
            (scales or {}).get(number, ""),
        )
        for number, entries in sorted(snapshots.items())
    ]
    board = {"name": "t/b", "title": "B", "modality": "llm", "unit": ELO, "interval_level": 0.9}
    return History(Board(**board | facts), made, {id_: entrant for entrant, id_ in ids.items()})


def series(snapshots, view=EVERY_MODEL, **facts):
    return walk(history(snapshots, **facts), view)


def reading(*entries, view=EVERY_MODEL, **facts):
    return series({100: entries}, view, **facts).current


def table(*entries, **facts):
    return series({5000: entries}, refitted=True, **facts)


def figures(snapshots, **facts):
    return board_figures(history(snapshots, headline=True, **facts), EVERY_MODEL)


def table_figures(*entries, **facts):
    return figures({5000: entries}, refitted=True, **facts)
