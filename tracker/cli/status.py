"""The `status` command."""

from typer import Exit

from tracker.cli.common import Json, load_settings
from tracker.errors import SourceError
from tracker.output import print_json, print_table, say

DOUBT = ("source", "file", "kind", "name", "board", "boards", "was", "now", "since", "until")


def status(as_json: Json = False) -> None:
    """Show each source's health. Exits 3 if one is failing, stale or in doubt about a headline."""
    from dataclasses import asdict

    from tracker.figures.dataset import opened

    with opened(load_settings(), private=True) as data:
        said, sources = data.notices, list(data.health.values())
    if as_json:
        doubts = [{key: getattr(d, key) for key in (*DOUBT, "state", "line")} for d in said.doubts]
        print_json(
            [
                asdict(h) | {"doubts": [d for d in doubts if d["source"] == h.source]}
                for h in sources
            ]
        )
    else:
        header = (
            "Source",
            "State",
            "Last tried (UTC)",
            "Last success",
            "Last change",
            "Newest data",
        )
        rows = [
            (h.source, h.state, *(t and f"{t:%Y-%m-%d %H:%M}" for t in times), h.newest_data)
            for h in sources
            if (times := (h.last_tried, h.last_success, h.last_change))
        ]
        print_table([header, *rows])
        for title, field in (("Skipped", "skipped"), ("Problems", "problems")):
            if notes := [f"  {h.source}: {note}" for h in sources for note in getattr(h, field)]:
                say("\n".join(["", f"{title}:", *notes]))
        if said.doubts:
            say("\nIn doubt (`gaptracker fetch --accept` lets it all in):")
            columns = ("Source", "Kind", "Subject", "Last good", "Now", "Settled by", "Moves")
            held = [
                (
                    *(d.source, d.kind, f"{d.name} on {d.board}" if d.board else d.name),
                    *(_short(d.was), _short(d.now)),
                    d.until or ("disputed" if d.state == "disputed" else "not by time"),
                    ", ".join(d.boards) or "no headline",
                )
                for d in said.doubts
            ]
            print_table([columns, *held])
    raise Exit(SourceError.exit_status if any(health.in_trouble for health in sources) else 0)


def _short(value: str | float) -> str:
    return value if isinstance(value, str) else f"{value:.6g}"
