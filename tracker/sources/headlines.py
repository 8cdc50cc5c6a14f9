"""Which boards are headlines: those of data/boards.toml, and those that config.toml chooses."""

from tracker.files import shipped
from tracker.settings import Settings


def is_headline(board: str, settings: Settings) -> bool:
    is_ours = "headline" in shipped("boards.toml").get(board, {})
    return is_ours or any(headline.board == board for headline in settings.headline)
