"""Every headline under every tier, as `gap` gives it, in a fraction of the time."""

import os
from dataclasses import dataclass, field
from datetime import date
from unittest import mock

from tracker.analysis.field import Ranking
from tracker.analysis.reading import read
from tracker.analysis.views import View
from tracker.analysis.walk import current_day
from tracker.cli.common import load_settings
from tracker.domain import Tier
from tracker.figures.dataset import opened


@dataclass
class Headline:
    gap: float
    lag_days: int
    lag_since: date | None
    unit: str = field(compare=False)
    leaders: list[str] = field(compare=False)
    notices: list[str] = field(compare=False)


def headlines(tracker):
    with mock.patch.dict(os.environ, tracker.environment(), clear=True):
        settings = load_settings()
    found = {}
    with opened(settings) as data:
        said = data.notices
        for board in data.boards.headlines:
            history = data.histories.read(board)
            day, kinds = current_day(history), [n.kind for n in said.about_boards([board])]
            for tier in Tier:
                ranking = Ranking(history, View(tier))
                if reading := read(ranking, ranking.field(history.snapshots[-1], day)):
                    rated = filter(None, (reading.open, reading.closed, reading.lag_since))
                    found[board.name, tier] = Headline(
                        gap=reading.gap_points,
                        lag_days=reading.lag_days,
                        lag_since=reading.lag_since and reading.lag_since.entrant.available.day,
                        unit=board.unit,
                        leaders=[leader.name for leader in rated],
                        notices=kinds,
                    )
    return found
