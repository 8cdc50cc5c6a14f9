"""The sources that config.toml adds: one file at an address, read as `import` would read it."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial
from urllib.parse import parse_qsl, urlsplit

from tracker.domain import Side
from tracker.errors import InputError, SourceError, UsageError
from tracker.settings import MOVE_UP, Config, ReadOptions, Settings, SourceSettings, flag_of
from tracker.sources import local
from tracker.sources.base import Download, Part, Remote, Source
from tracker.sources.labels import side_of
from tracker.text import suggest

FILE = "results"
NAME = re.compile(r"[a-z0-9][a-z0-9-]{0,59}")
KEYS = {flag_of(key): key for key in ReadOptions.model_fields} | {
    "--lower-is-better": "lower_is_better = true",
    "--higher-is-better": "lower_is_better = false",
    "--board": "[sources.NAME]",
}
Mistake = tuple[list[str], str]  # any key that is wrong, and the fix


def source(name: str, table: SourceSettings) -> Source:
    board, title = f"{name}/{FILE}", table.title or name
    return replace(
        local.SOURCE,
        name=name,
        title=title,
        url=table.link,
        credit=table.credit or "Results that this site's owner fetches.",
        address=table.url,
        # What is stored in place of the address.
        files=lambda get: [Remote(FILE, [f"config.toml: sources.{name}.url"])],
        parse=partial(_parse, board, title, table),
        boards=lambda: [board, f"{board}/*"],
        stale_days=table.stale_days,
        private=not table.publish,
        token_of=name,
        choices=repr([title, _choices(table)]),
    )


def check(settings: Settings, ours: Collection[str]) -> None:
    """Raises for the first [sources.NAME] that neither sets one of `ours` nor makes a source."""
    for name, table in settings.sources.items():
        for keys, fix in _of_ours(name, table) if name in ours else _of_own(name, table, ours):
            raise UsageError(f"{settings.where('sources', name, *keys)}: {fix}")


def _of_ours(name: str, table: SourceSettings) -> Iterator[Mistake]:
    for key in sorted(
        table.model_fields_set - {"enabled", "cron", "api_key"}, key=lambda key: key != "url"
    ):
        fix = (
            f"{name} is built in, and takes only enabled, cron and api_key. Remove this key, "
            "or give a source of your own another name."
        )
        yield [key], MOVE_UP if key in Config.model_fields else fix


def _of_own(name: str, table: SourceSettings, ours: Collection[str]) -> Iterator[Mistake]:
    if name == local.SOURCE.name:
        yield [], "this name is that of imported boards. Choose another, such as my-evals."
    if not table.url:
        yield (
            [],
            f'no such source. {suggest(name, ours)} One of your own needs url = "https://...".',
        )
    if not NAME.fullmatch(name):
        yield [], "a source's name takes letters, digits and dashes, such as my-evals."
    if table.publish and not table.credit:
        yield ["publish"], 'a published source needs its credit. Add credit = "Results by ...".'
    try:
        "".encode(table.encoding or "utf-8")
    except (LookupError, ValueError):
        yield ["encoding"], 'no such encoding. Try "utf-8" or "cp1252".'


def _choices(table: SourceSettings) -> dict[str, object]:
    return {key: getattr(table, key) for key in ReadOptions.model_fields}


def _parse(board: str, title: str, table: SourceSettings, download: Download) -> list[Part]:
    from tracker.importer import (
        parts,  # slow to import
        records,
    )

    if len(download.pages) > 1:
        raise SourceError("it comes in several pages; give the address of one whole file")
    is_yaml = urlsplit(table.url).path.endswith((".yml", ".yaml"))
    file_name = f"{FILE}.yaml" if is_yaml else FILE
    options = records.Options.model_validate(_choices(table))
    try:
        found = parts.parse(download.body, file_name, board, options, download.day)
    except (InputError, UsageError) as error:
        # The error quotes the reply, and a server's complaint may quote the address.
        if any(secret.encode() in download.body for secret in _secrets(table.url)):
            raise SourceError("the reply is no table, and quotes the address; check url") from None
        raise SourceError(_with_keys(str(error))) from None
    return [_guarded(part, title) for part in found]


def _secrets(url: str) -> list[str]:
    """The pieces of an address that are long enough to be a token, and not a table's word."""
    address = urlsplit(url)
    values = [address.password or "", *(value for _, value in parse_qsl(address.query))]
    return [value for value in values if len(value) >= 6] + re.findall("[^/]{16,}", address.path)


def _with_keys(message: str) -> str:
    """Puts the keys of config.toml in place of the flags of `import` that a message names."""
    return re.sub(r"--[a-z-]+", lambda flag: KEYS.get(flag[0], flag[0]), message)


def _guarded(part: Part, title: str) -> Part:
    """Gives a part what the guards go by: a name of its own, and the columns to watch."""
    needed = {"name": "model", "score": "score", **part.needed}
    if any(side_of(row["label"], True) is not Side.UNKNOWN for row in part.rows):  # type: ignore[index]
        needed["label"] = "open"
    return replace(
        part,
        name=f"{part.name} {part.scale}".strip(),
        boards=[replace(b, title=title + b.title.removeprefix(FILE)) for b in part.boards],
        needed=needed,
        skipped=[_with_keys(note) for note in part.skipped],
    )
