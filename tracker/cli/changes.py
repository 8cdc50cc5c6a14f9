"""Lists the feed's events."""

from datetime import date
from typing import Annotated

from typer import Option

from tracker.cli.common import Json, load_settings, parse_day
from tracker.output import print_json, print_table
from tracker.progress import log


def changes(
    since: Annotated[
        str | None, Option(metavar="DAY", help="Only from this day on, as YYYY-MM-DD.")
    ] = None,
    as_json: Json = False,
) -> None:
    """List new leaders, matched records and released weights, the newest first."""
    from tracker.export import event_row
    from tracker.figures.dataset import opened
    from tracker.figures.events import events
    from tracker.report import exports, wording
    from tracker.report.news import data_ends, news

    first = date.min if since is None else parse_day(since, "--since")
    with opened(load_settings()) as data:
        items = [
            item
            for item in news(events(data.featured, data.gaps, data.histories))
            if item.day >= first
        ]
        followed = [data.gaps.series(board, view) for board, view in data.featured]
    if as_json:
        print_json(
            [
                event_row(item)
                | {"model": item.event.model.name, "starter": item.board.starter}
                | exports.view_fields(item.event.view)
                for item in items
            ]
        )
    else:
        print_table([(item.day, item.title) for item in items])
    if not items:
        log.info("No change is known%s.", f" since {first}" if since else "")
    if followed:
        log.info("%s", data_ends(followed))
    if any(item.board.starter for item in items):
        log.warning("%s", wording.STARTER)
