import re
from types import ModuleType

from tests.support.tracker import ROOT
from tracker.sources import FETCHED, SOURCES


def test_the_example_in_the_manual_gives_a_reading(tracker, mirror, monkeypatch):
    page = (ROOT / "docs/adding-a-source.md").read_text(encoding="utf-8")
    code, registry_line, test = re.findall(r"```\w*\n(.*?)```", page, re.DOTALL)
    module = ModuleType("riddles")
    exec(code, vars(module))
    (source,) = eval(f"[{registry_line.strip()}]", {"riddles": module})
    for registry in (FETCHED, SOURCES):
        monkeypatch.setitem(registry, source.name, source)
    exec(test, vars(module))
    mirror.files |= module.FILES
    module.test_riddles(tracker)
    assert tracker.json("gap", "riddles/overall")["day"] == "2026-09-01"
