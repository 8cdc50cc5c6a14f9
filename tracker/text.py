"""Text from users and sources, and hints for text that is wrong."""

import difflib
import hashlib
import re
from collections.abc import Iterable
from datetime import date
from functools import lru_cache

from tracker.domain import Dated

# What editors and spreadsheets save. Among rarer ones, a short file is too easily misjudged.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("cp932", "cp949", "gb18030", "big5"),
)
# Unicode's direction marks, embeddings, overrides and isolates, which reorder the text after them.
BIDI = re.compile(r"[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")


def decode(data: bytes, encoding: str | None = None) -> str:
    """A user's file as text with plain line ends. Raises ValueError or LookupError."""
    import chardet  # slow to import, and most commands read no such file

    encoding = (
        encoding
        or chardet.detect(data, max_bytes=len(data) + 1, include_encodings=ENCODINGS)["encoding"]
    )
    return re.sub(r"\r\n?", "\n", data.decode(encoding or "utf-8").lstrip("\ufeff"))


def one_line(text: object) -> str:
    """Text from a user or a source, fit for a title or a message."""
    plain = BIDI.sub("", str(text))  # with no space in its place, which would make another name
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]", " ", plain).split())


def digest(*parts: object) -> str:
    """A hash of values whose repr is the same in every run."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def suggest(wrong: str, choices: Iterable[str]) -> str:
    known = list(choices)
    near = difflib.get_close_matches(wrong.lower(), known, n=1)
    return f"Did you mean {near[0]}?" if near else f"Expected one of: {', '.join(known)}."


def joined(words: Iterable[str]) -> str:
    *others, last = list(words) or [""]
    return f"{', '.join(others)} and {last}" if others else last


@lru_cache(maxsize=4096)  # a site names the same few days on thousands of pages
def day(when: date | Dated | None) -> str:
    if when is None:
        return "unknown"
    if isinstance(when, date):
        return f"{when.day} {when:%b %Y}"
    text = f"{when.day:%b %Y}" if when.month_only else day(when.day)
    return f"no later than {text}" if when.no_later_than else text
