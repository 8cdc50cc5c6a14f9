"""The words for what video costs."""

from collections.abc import Iterable

from tracker.report.wording import price
from tracker.text import day
from tracker.video.costs import Cost, Costs, Film, Gpu, Rate

EXAMPLE = Film(minutes=180, takes=5)
NO_FIGURE = "no figure"
ALONE = (
    "This is the cost of generation alone: no editing, sound, upscaling, storage, idle GPUs "
    "or people."
)
HOSTED = "Most hosts’ prices are second-hand, and a hosted version may differ from the weights."
NO_LIST = "Closed models have no prices until `gaptracker update` has fetched them."


def total(usd: float) -> str:
    return f"${usd:,.0f}" if usd >= 100 else f"${usd:,.2f}"


def sentence(film: Film, rows: Iterable[Cost]) -> str:
    minutes = f"{film.minutes:,.10g} minute{'' if film.minutes == 1 else 's'}"
    takes = f"{film.takes:,.10g} take{'' if film.takes == 1 else 's'}"
    seconds = f"{film.seconds:,.10g} seconds"
    totals = [film.usd(row.rate) for row in rows if row.rate and row.win_chance is not None]
    text = f"{minutes} of video, at {takes} of each shot, means generating {seconds}."
    if not totals:
        return text
    return f"{text} Rated models cost from {total(min(totals))} to {total(max(totals))}."


def chance(row: Cost, found: Costs) -> str:
    if row.model == found.best_closed:
        return "itself"
    return "not rated" if row.win_chance is None else f"{row.win_chance:.0%}"


def chance_note(found: Costs) -> str:
    if not found.best_closed:
        return ""
    count = found.unpriced_leaders
    lacking = f" The {count} most preferred models have no known price." if count > 1 else ""
    return (
        f"Win chance is how often voters prefer it to {found.best_closed.name}, the best closed "
        f"model on {found.board.title}, as of {day(found.day)}. Half would be a draw.{lacking}"
    )


def basis(rate: Rate) -> str:
    if rate.timing:
        return f"{rate.basis} on {rate.timing.gpus} × {rate.timing.gpu.name}"
    return f"{rate.basis} at {rate.seller}"


def dated(rate: Rate) -> str:
    if rate.timing:
        return f"GPU price of {day(rate.day)}" if rate.day else "your GPU price"
    return day(rate.day) if rate.day else "undated"


def detail(rate: Rate) -> str:
    if timing := rate.timing:
        return f"{timing.wall_seconds:,.0f} s for a {timing.clip_seconds:g} s clip, by {rate.note}"
    return rate.note


def gpu_range(gpu: Gpu) -> str:
    if not gpu.listed:
        return "your price"
    spread = dict.fromkeys(f"${usd:.2f}" for usd in (min(gpu.listed), max(gpu.listed)))
    return f"the median of {len(gpu.listed)} providers on {day(gpu.day)}, at {' to '.join(spread)}"


def gpu_price(gpu: Gpu) -> str:
    return f"{gpu.name}: {price(gpu.usd_per_hour)} an hour, {gpu_range(gpu)}."
