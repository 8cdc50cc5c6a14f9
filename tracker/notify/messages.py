"""The messages for a chat channel."""

import html
import re

from tracker.domain import Health
from tracker.figures.events import NewLeader
from tracker.match import sentences
from tracker.match.rules import Match
from tracker.report.news import news
from tracker.text import one_line

MAX_CHARACTERS = 600
# Slack has no escapes for its markup, so each sign gives way to one that looks like it.
LOOK_ALIKES = str.maketrans(
    "@#*~`[]\\|$", "\uff20\uff03\u2217\u223c\u02cb\uff3b\uff3d\uff3c\uff5c\uff04"
)
EMPHASIS = re.compile(r"(?<![^\W_])_|_(?![^\W_])")
# Inside a bare address or an :emoji:, which both would spot by themselves.
JOINTS = re.compile(r"(?<=\w\.)(?=[^\W\d_]{2})|(?<=www\.)|(?<=:)(?=\S)", re.IGNORECASE)


def happened(what: NewLeader | Match) -> str:
    if isinstance(what, NewLeader):
        (item,) = news([what])
        return f"{item.title}. {item.detail}"
    return f"{what.level.own.model.name} is now matched. {sentences.sentence(what)}"


def failing(health: Health, is_private: bool) -> str:
    """A private source's problem may quote its data."""
    why = "Run gaptracker status to see why." if is_private else "; ".join(health.problems)
    return f"The source {health.source} has started failing, so its last good data stays. {why}"


def recovered(health: Health) -> str:
    return f"The source {health.source} has stopped failing."


def as_chat(text: str, base_url: str) -> dict[str, str]:
    """What Slack and Mattermost accept. The text can make no mention, link or markup."""
    text = one_line(text)
    text = text if len(text) <= MAX_CHARACTERS else f"{text[:MAX_CHARACTERS]}…"
    text = JOINTS.sub("\u200b", EMPHASIS.sub("\uff3f", text.translate(LOOK_ALIKES)))
    # A list or a quotation starts a line, so the line starts with a word of ours.
    words = ["gaptracker:", html.escape(text, quote=False), base_url and f"{base_url}/"]
    return {"text": " ".join(filter(None, words))}
