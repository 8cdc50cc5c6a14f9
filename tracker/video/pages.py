"""Writes the page for choosing a video model, and prepares the cost table for templates."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from tracker.analysis.views import Role, View
from tracker.domain import Model
from tracker.figures import roles
from tracker.figures.choices import Choices
from tracker.figures.notices import Notices
from tracker.report import picker
from tracker.report.site import Site
from tracker.video import sentences
from tracker.video.costs import Costs
from tracker.video.runnable import Runnable


def write(site: Site, tasks_by_view: Mapping[View, list[Runnable]], choices: Choices) -> None:
    picker.ViewPage(site, "choose-video", ["runnable"]).write(
        "choose-video.html",
        {view: {"tasks": tasks} for view, tasks in tasks_by_view.items()},
        rows=picker.table(choices, [roles.VIDEO, roles.IMAGE_TO_VIDEO], sizes=False),
    )


def shared(costs: Costs, choices: Choices, notices: Notices) -> dict[str, Any]:
    """Returns the template variables for cost.html. Each set of views is a bit mask."""
    left_out: dict[tuple[Model, Role], int] = defaultdict(int)
    barred: dict[str, int] = defaultdict(int)
    for number, view in enumerate(choices.standings):
        for model, role in costs.left_out(view).items():
            left_out[model, role] |= 1 << number
            barred[model.key] |= 1 << number
    every = (1 << len(choices.standings)) - 1
    return {
        "say_cost": sentences,
        "cost_table": {
            "costs": costs,
            "film": sentences.EXAMPLE,
            "views": {key: every & ~views for key, views in barred.items()},
            "left_out": left_out,
            "notices": notices.about_prices(costs.prices),
        },
    }
