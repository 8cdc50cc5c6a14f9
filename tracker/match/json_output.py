"""The JSON that `match` and `compare` print."""

from typing import Any

from tracker.domain import Board, BoardKind
from tracker.match import sentences
from tracker.match.duels import Tally
from tracker.match.matcher import HeadToHead
from tracker.match.rules import BITS, Contender, Match, weights_gigabytes
from tracker.report import wording

Json = dict[str, Any]


def match(found: Match, tallies: dict[Contender, dict[BoardKind, Tally]], notes: list[str]) -> Json:
    level, view, board = found.level, found.pool.view, found.level.lineup.board

    def model(contender: Contender | None) -> Json | None:
        return _contender(contender, board) if contender else None

    return {
        "board": board.name,
        "day": level.lineup.day,
        "unit": board.unit,
        "tier": view.tier,
        "region": view.region and view.region.code,
        "max_params_billions": view.max_params_billions,
        "model": model(level.own),
        "matches": list(map(model, found.matches)),
        "close": list(map(model, found.close)),
        "first": model(found.first),
        "cheapest": model(found.cheapest),
        "smallest": model(found.smallest),
        "nearest": model(found.nearest),
        "days_to_match": found.days_to_match,
        "days_to_match_bound": found.days_bound or None,
        "matches_without_price": found.unpriced,
        "matches_without_size": found.unsized,
        "left_out": [
            _contender(c, board) | {"reason": wording.reason(c.model, role)}
            for c, role in found.left_out
        ],
        "not_rated": [{"name": m.name, "released": str(m.released)} for m in found.pool.newer],
        "replaces": list(map(model, level.replaces)),
        "head_to_head": [{"name": c.model.name} | _tallies(t) for c, t in tallies.items()],
        "starter": board.starter,
        "sentence": sentences.sentence(found),
        "notes": notes,
    }


def _contender(contender: Contender, board: Board) -> Json:
    model, is_video = contender.model, board.modality == "video"
    size = model.params_billions
    return {
        "name": model.name,
        "entry": wording.entry(contender.rated),
        "openness": contender.side,
        "score": contender.rated.score,
        "licence": model.licence and model.licence.name,
        "conditions": model.licence and wording.conditions(model.licence),
        "params_billions": size,
        "memory_gigabytes": size and {bits: weights_gigabytes(size, bits) for bits in BITS},
        "usd_per_million": None if is_video else contender.usd,
        "usd_per_second": contender.usd if is_video else None,
        "weights_url": model.weights_url or None,
    }


def _tallies(tallies: dict[BoardKind, Tally]) -> Json:
    return {
        of_kind: {"shared": shared, "loses": [duel.standings.board.name for duel in losses]}
        for of_kind, (shared, losses) in tallies.items()
    }


def comparison(found: HeadToHead, notes: list[str]) -> Json:
    return {
        "models": [found.one.name, found.other.name],
        "boards": [
            {
                "board": duel.standings.board.name,
                "kind": of_kind,
                "day": duel.standings.day,
                "unit": duel.standings.board.unit,
                "lower_is_better": duel.standings.board.lower_is_better,
                "entries": [wording.entry(duel.one), wording.entry(duel.other)],
                "scores": [duel.one.score, duel.other.score],
                "is_tie": duel.is_tie,
                "private": duel.standings.board.private,
            }
            for of_kind, duels in found.duels.items()
            for duel in duels
        ],
        "head_to_head": _tallies(found.tallies),
        "sentence": sentences.verdict(found),
        "notes": notes,
    }
