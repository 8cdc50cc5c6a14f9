"""Runs the real command line against one home."""

import io
import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

from tracker.cli import main
from tracker.sources import FETCHED

ROOT = Path(__file__).parents[2]
# All but the Arena archive, whose pinned hashes no invented file can have.
INVENTED = [f"--source={name}" for name in FETCHED if name != "arena-archive"]


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def changed_code(folder, edits):
    """Copies the code, and replaces text in it. It skips the slow PNGs and Vega's bundle."""
    for name in ("tracker", "templates", "data"):
        shutil.copytree(ROOT / name, folder / name)
    slow = ("vl_convert.svg_to_png(svg, scale=PNG_SCALE)", "vl_convert.javascript_bundle(snippet)")
    for name, old, new in (*edits, *(("report/charts/render.py", call, "'0'") for call in slow)):
        path = folder / "tracker" / name
        text = path.read_text("utf-8")
        assert old in text
        path.write_text(text.replace(old, new), "utf-8")
    return folder


@dataclass
class Result:
    status: int
    out: str
    err: str


class Tracker:
    def __init__(self, home, mirror_url):
        self.home, self.site = home, home / "site"
        self.env = {"GAPTRACKER_HOME": str(home), "GAPTRACKER_MIRROR": mirror_url}

    def environment(self):
        own = ("GAPTRACKER_", "PYTHONSAFEPATH")  # the reader of parquet sets the latter
        return {k: v for k, v in os.environ.items() if not k.startswith(own)} | self.env

    def __call__(self, *args, status=0):
        """In this process, which saves a second of imports. A traceback fails the test."""
        out, err, code = io.StringIO(), io.StringIO(), 0
        with (
            mock.patch.dict(os.environ, self.environment(), clear=True),
            mock.patch.object(sys, "argv", ["gaptracker", *map(str, args)]),
            redirect_stdout(out),
            redirect_stderr(err),
        ):
            try:
                main()
            except SystemExit as stop:
                code = stop.code or 0
        result = Result(code, out.getvalue(), err.getvalue())
        assert status is None or code == status, result
        return result

    def start(self, *args, **options):
        """As a process of its own."""
        command = [sys.executable, "-m", "tracker", *map(str, args)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(command, env=self.environment(), **pipes | options)

    def json(self, *args, status=0):
        return json.loads(self(*args, "--json", status=status).out)

    def sql(self, query, *values):
        with closing(sqlite3.connect(self.home / "tracker.db")) as connection:
            return connection.execute(query, values).fetchall()

    def write(self, name, text):
        self.home.mkdir(parents=True, exist_ok=True)
        (self.home / name).write_text(text, encoding="utf-8")
        return self.home / name

    def page(self, path):
        return (self.site / path).read_text(encoding="utf-8")
