"""Where the shipped `data/` and `templates/` are, and how to write a file in one step."""

import hashlib
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).parent
# A wheel holds the two folders inside the package; a checkout keeps them beside it.
_ROOT = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
DATA = _ROOT / "data"
TEMPLATES = _ROOT / "templates"


@cache
def shipped(name: str | Path) -> dict[str, Any]:
    return tomllib.loads((DATA / name).read_text(encoding="utf-8"))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block finishes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.part")
    try:
        scratch.unlink(missing_ok=True)
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


@cache
def code_digest() -> str:
    """A hash of the code, templates and data, so that an upgrade redraws the site."""
    digest = hashlib.sha256()
    for path in sorted({*PACKAGE.rglob("*.py"), *TEMPLATES.rglob("*.*"), *DATA.rglob("*.*")}):
        digest.update(path.read_bytes())
    return digest.hexdigest()
