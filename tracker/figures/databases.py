"""Decides which database answers: the home's, or that of the starter figures in its place.

The two are never mixed, so no fetched figure rests on a starter fact.
"""

from collections.abc import Mapping
from functools import cached_property
from itertools import filterfalse
from pathlib import Path
from typing import TYPE_CHECKING

from tracker.domain import Board, Listing, Price, StoredBoard
from tracker.files import DATA, shipped
from tracker.sources import is_own
from tracker.sources.base import Source
from tracker.store.queries import Queries

if TYPE_CHECKING:
    from tracker.store.starter import Starter


def has_facts(queries: Queries, sources: Mapping[str, Source]) -> bool:
    """Whether the database holds the listings of a source that the catalog trusts."""
    return any(queries.has_listings(name) for name, source in sources.items() if source.trust)


class Databases:
    def __init__(self, home: Queries, starter_folder: Path = DATA) -> None:
        self.home, self._starter_folder = home, starter_folder

    @cached_property
    def _starter(self) -> "Starter":
        from tracker.store import starter  # slow to import, and a fetched home never needs it

        return starter.load(self._starter_folder)

    @cached_property
    def boards(self) -> list[StoredBoard]:
        """The fetched boards, and starter ones for a missing headline or an unfetched source."""
        fetched = self.home.boards()
        headlines = {name for name, facts in shipped("boards.toml").items() if "headline" in facts}
        missing = headlines - {stored.board.name for stored in fetched}
        if not missing:
            return fetched
        sources = {stored.board.source for stored in fetched}
        return fetched + [
            stored._replace(board=self._starter.boards[stored.board.name])
            for stored in self._starter.queries.boards()
            if stored.board.name in missing or stored.board.source not in sources
        ]

    def of_board(self, board: Board) -> Queries:
        return self._starter.queries if board.starter else self.home

    def of_facts(self, sources: Mapping[str, Source]) -> Queries:
        """The database that the catalog reads: the home's, once it holds a trusted source."""
        return self.home if has_facts(self.home, sources) else self._starter.queries

    def listings(self, sources: Mapping[str, Source]) -> set[Listing]:
        """All that these sources have listed or priced, and what the starter figures in use do."""
        found: set[Listing] = set()
        for queries in {self.of_facts(sources), *(self.of_board(it.board) for it in self.boards)}:
            # What the user has removed from a board of their own is no longer listed.
            found |= {seen.listing for seen in queries.sightings(list(filter(is_own, sources)))}
            for source in filterfalse(is_own, sources):
                found.update(queries.listings(source).values())
                found.update(Listing(price.name) for price in queries.prices(source))
        return found

    def prices(self, sources: Mapping[str, Source]) -> list[Price]:
        """Each source's newest price list, in the order of the registry."""
        queries = self.of_facts(sources)
        return [price for source in sources for price in queries.prices(source)]
