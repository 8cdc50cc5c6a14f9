"""Artificial Analysis, with the user's key. Its terms forbid republishing, so it is private."""

from tracker.domain import ELO, Board, BoardKind
from tracker.errors import SourceError
from tracker.sources.base import Download, Get, Part, Remote, Source
from tracker.sources.formats import dig, interval, listed, number, read_json

API = "https://artificialanalysis.ai/api/v2"
INDEX = Board(
    "aa/intelligence",
    "Artificial Analysis Intelligence Index",
    "llm",
    "index points",
    kind=BoardKind.OVERALL,
)
INDEX_FIELD = "artificial_analysis_intelligence_index"
VIDEO_BOARDS = {
    "text-to-video-audio": "text-to-video with audio",
    "image-to-video-audio": "image-to-video with audio",
    "text-to-video": "silent text-to-video",
    "image-to-video": "silent image-to-video",
}


def files(get: Get) -> list[Remote]:
    index = Remote("language", [f"{API}/language/models/free?page=1"], next_page=_next_page)
    return [index, *(Remote(name, [f"{API}/media/{name}/models/free"]) for name in VIDEO_BOARDS)]


def _next_page(url: str, body: bytes) -> str | None:
    path, _, page = url.rpartition("=")
    paging = dig(read_json(body), "pagination")
    if dig(paging, "page") != int(page):
        raise SourceError(f"page {page} was asked for, and another came")
    return f"{path}={int(page) + 1}" if dig(paging, "has_more") else None


def _index(download: Download) -> Part:
    pages = [read_json(page) for page in download.pages]
    versions = {number(dig(page, "intelligence_index_version")) for page in pages}
    if len(versions) > 1 or None in versions:
        raise SourceError("the pages do not state one intelligence_index_version")
    records = {dig(r, "id") or dig(r, "name"): r for page in pages for r in listed(page, "data")}
    rows = [
        {
            "board": INDEX.name,
            "name": dig(record, "name"),
            "maker": dig(record, "model_creator", "name"),
            "released": dig(record, "release_date"),
            "score": dig(record, "evaluations", INDEX_FIELD),
        }
        for record in records.values()
    ]
    needed = {"name": "name", "score": INDEX_FIELD, "released": "release_date"}
    return Part("language", "entries", rows, [INDEX], needed, f"index version {versions.pop():g}")


def _video(download: Download) -> Part:
    title = f"Artificial Analysis {VIDEO_BOARDS[download.name]}"
    board = Board(
        f"aa/{download.name}", title, "video", ELO, interval_level=0.95, kind=BoardKind.OVERALL
    )
    rows, scale = [], ""
    for record in listed(read_json(download.body), "data"):
        name, elo, margin = dig(record, "name"), dig(record, "elo"), number(dig(record, "ci_95"))
        maker = dig(record, "model_creator", "name")
        row = {"board": board.name, "name": name, "maker": maker, "score": elo}
        rows.append(row | interval(number(elo), margin, margin))
        # A board is reset with no marker but a new anchor.
        if (elo, margin) == (1000, 0):
            scale = f"anchor {name}"
    return Part(download.name, "entries", rows, [board], {"name": "name", "score": "elo"}, scale)


SOURCE = Source(
    "aa",
    "Artificial Analysis",
    "https://artificialanalysis.ai",
    "Source: Artificial Analysis (artificialanalysis.ai). For internal use only.",
    files,
    lambda download: [_index(download) if download.name == "language" else _video(download)],
    boards=lambda: [INDEX.name, *(f"aa/{name}" for name in VIDEO_BOARDS)],
    private=True,
    key_header="x-api-key",
    trust={"*": 80},
)
