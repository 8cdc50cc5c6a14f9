"""Prints the table and the JSON of `cost`."""

from tracker.analysis.views import View
from tracker.figures import roles
from tracker.figures.dataset import opened
from tracker.output import print_json, print_table, say
from tracker.progress import log
from tracker.report import wording
from tracker.settings import Settings
from tracker.video import sentences
from tracker.video.costs import Cost, Film, costs


def show(
    settings: Settings, film: Film, gpu_prices: dict[str, float], view: View, as_json: bool
) -> None:
    with opened(settings) as data:
        board, said = data.boards[roles.VIDEO], data.notices
        history, catalog = data.histories.read(board, newest=1), data.catalogs.of(board)
        found = costs(history, catalog, data.prices, data.sources, gpu_prices)
    rows = found.within(view)
    notes = [
        f"{model.name} is left out because {wording.reason(model, role)}."
        for model, role in found.left_out(view).items()
    ]
    notes += [*wording.about(found.board, said), *map(str, said.about_prices(found.prices))]
    notes += [] if found.prices else [sentences.NO_LIST]
    if as_json:
        print_json([_as_json(row, film) for row in rows])
        for note in notes:
            log.warning("%s", note)
        return
    say(f"{sentences.sentence(film, rows)} {sentences.ALONE}\n")
    heading = ("Model", "Openness", "Cost", "Win chance", "A second", "Basis", "Resolution", "Date")
    table = [
        (
            *(row.model.name, row.model.side, sentences.total(film.usd(rate))),
            *(sentences.chance(row, found), wording.price(rate.usd_per_second)),
            *(sentences.basis(rate), rate.resolution, sentences.dated(rate)),
        )
        for row in rows
        if (rate := row.rate)
    ]
    print_table([heading, *table], indent="  ")
    if lacking := [row.model.name for row in rows if not row.rate]:
        say(f"\nNo figure, as no price or timing is known: {wording.joined(lacking)}.")
    say("\nSelf-hosted sums assume these times and prices. --gpu-price sets your own.")
    for row in rows:
        if row.rate and row.rate.timing:
            say(f"  {row.model.name}: {sentences.detail(row.rate)}.")
    for gpu in found.gpus:
        say(f"  {sentences.gpu_price(gpu)}")
    say()
    for note in filter(None, [sentences.chance_note(found), sentences.HOSTED, *notes]):
        say(f"Note: {note}")


def _as_json(row: Cost, film: Film) -> dict[str, object]:
    rate = row.rate
    timing = rate and rate.timing
    return {
        "model": row.model.name,
        "openness": row.model.side,
        "basis": rate.basis if rate else sentences.NO_FIGURE,
        "usd_per_second": rate and rate.usd_per_second,
        "usd": rate and round(film.usd(rate), 2),
        "win_chance": row.win_chance,
        "resolution": rate and rate.resolution,
        "day": rate and rate.day,
        "seller": (rate and rate.seller) or None,
        "gpu": timing and timing.gpu.name,
        "gpu_usd_per_hour": timing and timing.gpu.usd_per_hour,
        "note": (rate and sentences.detail(rate)) or None,
        "evidence": rate and rate.evidence,
    }
