"""The sources and boards that a reader may see. Private ones are filtered out here alone."""

import difflib
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import date
from fnmatch import fnmatchcase
from typing import NamedTuple

from tracker.analysis.views import View
from tracker.domain import Board, StoredBoard
from tracker.errors import TrackerError
from tracker.files import shipped
from tracker.settings import Settings
from tracker.sources import fetched, local
from tracker.sources.base import Source
from tracker.sources.configured import FILE
from tracker.sources.headlines import is_headline
from tracker.tomlfile import dashed


class BoardView(NamedTuple):
    board: Board
    view: View


def visible_sources(settings: Settings, private: bool) -> dict[str, Source]:
    imported = replace(local.SOURCE, private=not settings.publish_local)
    sources = fetched(settings) | {imported.name: imported}
    return {name: source for name, source in sources.items() if private or not source.private}


def described(board: Board, source: Source, settings: Settings) -> Board:
    """The board with what config.toml and data/boards.toml say of it."""
    board = replace(board, private=source.private, headline=is_headline(board.name, settings))
    for pattern, facts in shipped("boards.toml").items():
        if fnmatchcase(board.name, pattern):
            board = replace(board, **facts)
    return board


class Boards(Mapping[str, Board]):
    """The visible boards by name: the headlines first, and then the others in order of name.

    The boards of a source that has been taken out of config.toml are never visible.
    """

    def __init__(self, stored: Iterable[StoredBoard], settings: Settings, private: bool) -> None:
        sources = visible_sources(settings, private=True)
        found = {
            it.board.name: it._replace(
                board=described(it.board, sources[it.board.source], settings)
            )
            for it in stored
            if it.board.source in sources
        }
        first = [name for name in shipped("boards.toml") if name in found]
        names = dict.fromkeys([*(n for n in first if found[n].board.headline), *sorted(found)])
        self.stored = {n: found[n] for n in names if private or not found[n].board.private}
        self.withheld = [name for name in names if name not in self.stored]

    def __getitem__(self, name: str) -> Board:
        return self.stored[name].board

    def __iter__(self) -> Iterator[str]:
        return iter(self.stored)

    def __len__(self) -> int:
        return len(self.stored)

    @property
    def headlines(self) -> list[Board]:
        return [board for board in self.values() if board.headline]

    def named(self, text: str) -> Board:
        """The board whose name a person typed."""
        name = dashed(text)
        if name not in self:
            raise TrackerError(f"No board {text!r} is stored. {nearest(name, self)}")
        return self[name]

    def newest_day_of_source(self, board: Board) -> date:
        return max(
            stored.last_day
            for stored in self.stored.values()
            if (stored.board.source, stored.board.starter) == (board.source, board.starter)
        )

    def early_history(self, board: Board) -> Board | None:
        """The board that has this one's early history as it was published."""
        early = self.stored.get(board.early_history)
        if not early or early.board.starter != board.starter:
            return None
        return early.board if early.last_day < self.stored[board.name].last_day else None


def nearest(wanted: str, names: Collection[str]) -> str:
    """A hint for someone who named a board that does not exist."""
    near = [name for name in names if name.endswith(f"/{wanted}") or name == f"{wanted}/{FILE}"]
    near += difflib.get_close_matches(wanted, names, cutoff=0.4)
    hint = f"Nearest: {', '.join(list(dict.fromkeys(near))[:3])}. " if near else ""
    return f"{hint}`gaptracker boards` lists them all."
