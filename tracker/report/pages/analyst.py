"""The analysis page: verdicts, other definitions, refits, catching up, and countries."""

from typing import Any

from tracker.analysis.series import Series
from tracker.figures import roles
from tracker.figures.site import SiteFigures
from tracker.report import exports, verdicts, wording
from tracker.report.charts import trends
from tracker.report.site import Site


def write(site: Site, figures: SiteFigures) -> None:
    found, checks = figures.verdicts, figures.crosschecks
    site.page(
        "analysis.html",
        index=figures.boards[roles.INDEX].series,
        claims=verdicts.sayings(found),
        closing=[verdicts.closing(closing) for closing in found.closing],
        by_source=[
            s for s in figures.summaries.values() if s.board.headline or s.board.beside_headlines
        ],
        definitions=checks.definitions,
        refits=checks.refits,
        records={h.board: figures.boards[n].records[::-1] for n, h in figures.headlines.items()},
        **_countries(site, checks.china_behind_us),
    )


def _countries(site: Site, series: Series | None) -> dict[str, Any]:
    if not (series and (now := series.current)):
        return {"countries": None}
    board = series.board
    lines = {"China v US": ("ink", series)}
    chart = trends.gaps(
        f"China's best model, {now.open.model.name}, {wording.distance(now)} "
        f"the best of the United States, {now.closed.model.name}",
        f"The gap between the two countries on {board.title}, open or closed, in {board.unit}.",
        lines,
    )
    renamed = {
        "closed": "us_model",
        "closed_score": "us_score",
        "open": "china_model",
        "open_score": "china_score",
    }
    rows = [{renamed.get(k, k): v for k, v in row.items()} for row in exports.as_rows(series)]
    return {
        "countries": site.drawing("countries", chart, [board], rows, images=True),
        "country_lag": now,
    }
