"""Prints the answers of `match` and `compare`."""

from collections.abc import Iterable

from tracker.analysis.views import View
from tracker.domain import BoardKind, Side
from tracker.errors import UnknownModelError, UsageError
from tracker.figures.dataset import opened
from tracker.figures.notices import Notices
from tracker.match import json_output, sentences
from tracker.match.duels import Duel, Tally
from tracker.match.matcher import Matcher, matcher_of, public_and_own
from tracker.match.rules import Contender, Match
from tracker.output import print_json, print_table, say
from tracker.report import wording
from tracker.settings import Settings

MOST_LISTED = 15


def show_match(
    settings: Settings, text: str, board_name: str | None, view: View, as_json: bool
) -> None:
    with opened(settings, private=True) as everything:
        board = None if board_name is None else everything.boards.named(board_name)
        data = everything.for_board(board) if board else everything.public
        matcher = matcher_of(data, public_and_own(data.boards.values(), board))
        try:
            found = matcher.match(text, view, board)
        except UnknownModelError:
            # A model that only the user has run is on a private board.
            data = everything
            matcher = matcher_of(data, public_and_own(data.boards.values()))
            if board or not any(own.private for own in matcher.boards):
                raise
            found = matcher.match(text, view)
        own, board = found.level.own, found.level.lineup.board
        picks = [pick for pick in found.picks if pick is not own]
        tallies = {pick: matcher.tallies(pick.model, own.model, board) for pick in picks}
        notes = _notes(matcher, found, data.notices)
    if as_json:
        print_json(json_output.match(found, tallies, notes))
        return
    say(f"{sentences.sentence(found)}\n")
    _print_picks(found)
    for pick in dict.fromkeys([own, *picks] if own.side is Side.OPEN else picks):
        say(f"\n{pick.model.name}")
        _print_details(pick, tallies.get(pick, {}))
    say()
    for mention in _mentions(found):
        if mention.named:
            say(str(mention))
    for note in notes:
        say(f"Note: {note}")


def _notes(matcher: Matcher, found: Match, said: Notices) -> list[str]:
    level, board = found.level, found.level.lineup.board
    shown = list(dict.fromkeys([level.own, *found.picks]))
    quotes = [quote for c in shown if (quote := matcher.quotes(board).get(c.model.key))]
    notes = [
        *sentences.caveats(level),
        sentences.unknown(found.unpriced, found.unsized, board),
        sentences.price_note(board.modality, (quote.seller for quote in quotes)),
        sentences.MEMORY_NOTE if any(c.model.params_billions for c in shown) else "",
        *(
            f"Disputed, {c.model.name}: {dispute}"
            for c in shown
            if (dispute := c.model.disputed or c.model.contested)
        ),
        *(f"{c.model.name} {c.model.unconfirmed}." for c in shown if c.model.unconfirmed),
        *map(str, said.about_models((c.model for c in shown), board)),
        *wording.about(board, said),
        *map(str, said.about_prices([quote.listed for quote in quotes if quote.listed])),
    ]
    return [note for note in dict.fromkeys(notes) if note]


def _mentions(found: Match) -> list[sentences.Mention]:
    level = found.level
    others = [c for c in found.matches if c not in found.picks and c is not level.own]
    return [
        sentences.scored("It replaces", level.replaces, MOST_LISTED),
        sentences.scored("The other matches", others, MOST_LISTED),
        sentences.close(level, found.close, MOST_LISTED),
        sentences.left_out(found.left_out),
        sentences.unsettled(level),
        sentences.newer(found.pool.newer),
    ]


def _print_picks(found: Match) -> None:
    level, modality = found.level, found.level.lineup.board.modality
    titles = {level.own: ["yours"]}
    for pick, picked_for in found.picks.items():
        titles[pick] = titles.get(pick, []) + picked_for
    rows = [
        [
            "Which",
            "Model",
            "Score",
            f"Price {sentences.PRICE_UNITS.get(modality, '')}",
            "Size",
            "Memory",
        ]
    ]
    for pick, picked_for in titles.items():
        against = "" if pick is level.own else sentences.share(level.price_ratio(pick))
        size = pick.model.params_billions
        rows.append(
            [
                ", ".join(picked_for).capitalize(),
                pick.model.name,
                wording.score(pick.rated.score),
                ", ".join(filter(None, [wording.price(pick.usd) if pick.usd else "", against])),
                wording.billions(size) if size else "",
                sentences.memory(pick.model),
            ]
        )
    filled = [column for column in zip(*rows, strict=True) if any(column[1:])]
    print_table(zip(*filled, strict=True), indent="  ")


def _print_details(pick: Contender, tallies: dict[BoardKind, Tally]) -> None:
    licence = pick.model.licence
    rows = {
        "Licence": f"{licence or 'Unknown'}. {wording.conditions(licence)}",
        "Weights": pick.model.weights_url,
        **sentences.records(tallies),
    }
    print_table([row for row in rows.items() if row[1]], indent="  ")


def show_comparison(
    settings: Settings, first: str, second: str, private: bool, as_json: bool
) -> None:
    with opened(settings, private=True) as everything:
        stored = everything.boards.values()
        visible = list(stored) if private else public_and_own(stored)
        data = everything if any(board.private for board in visible) else everything.public
        matcher = matcher_of(data, visible)
        one, other = matcher.find(first), matcher.find(second)
        if one.key == other.key:
            raise UsageError(f"Both names mean {one.name}. Name two models.")
        found, said = matcher.compare(one, other), data.notices
    boards = [duel.standings.board for duels in found.duels.values() for duel in duels]
    notes = [*(board.caveat for board in boards), *map(str, said.about_boards(boards))]
    notes += [wording.STARTER for board in boards if board.starter]
    notes = [note for note in dict.fromkeys(notes) if note]
    if as_json:
        print_json(json_output.comparison(found, notes))
        return
    say(sentences.verdict(found))
    for of_kind, duels in found.duels.items():
        if duels:
            say()
            print_table(
                [(sentences.KINDS[of_kind], one.name, other.name, "Ahead", "As of"), *_rows(duels)]
            )
    if notes:
        say()
    for note in notes:
        say(f"Note: {note}")


def _rows(duels: list[Duel]) -> Iterable[tuple[object, ...]]:
    for duel in duels:
        board = duel.standings.board
        marks = {"private": board.private, "lower is better": board.lower_is_better}
        aside = ", ".join(mark for mark, holds in marks.items() if holds)
        winner = (duel.one if duel.lead > 0 else duel.other).model.name
        yield (
            f"  {board.title} ({aside})" if aside else f"  {board.title}",
            wording.score(duel.one.score),
            wording.score(duel.other.score),
            "a tie" if duel.is_tie else winner,
            duel.standings.day,
        )
