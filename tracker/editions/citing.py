"""Finds the edition that a sentence on the site can cite, and formats BibTeX references."""

from dataclasses import dataclass
from datetime import date

from tracker.editions.content import Content, findings, reading_finding
from tracker.store.editions import Listed

LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_"}
    | {"{": r"\textbraceleft{}", "}": r"\textbraceright{}", "\\": r"\textbackslash{}"}
    | {"~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "−": "$-$"}
)


def bibtex(key: str, publisher: str, title: str, day: date, address: str, note: str) -> str:
    fields = {
        "author": f"{{{publisher.translate(LATEX)}}}",
        "title": f"{{{title.translate(LATEX)}}}",
        "year": day.year,
        "date": day,
        "url": address,
        "note": note.translate(LATEX),
    }
    lines = ",\n".join(f"  {name} = {{{value}}}" for name, value in fields.items())
    return f"@misc{{gaptracker-{key},\n{lines}\n}}"


@dataclass(frozen=True)
class Citing:
    listed: list[Listed]  # the editions that this site publishes, the newest first
    today: dict[str, str]  # each finding's sentence, by its key
    held: frozenset[str]  # today's sentences whose figures are the same in the newest edition

    bibtex = staticmethod(bibtex)

    @classmethod
    def of(cls, listed: list[Listed], today: Content, newest: Content | None) -> "Citing":
        is_published = newest and listed and listed[0].id == newest["id"]
        kept = list(findings(newest)) if newest and is_published else []
        same = {finding.key: finding.sentence for finding in findings(today) if finding in kept}
        readings = map(reading_finding, today["readings"])
        return cls(
            listed=listed,
            today={finding.key: finding.sentence for finding in findings(today)},
            held=frozenset([*same.values(), *(r.sentence for r in readings if r.key in same)]),
        )

    def edition_of(self, sentence: str) -> Listed | None:
        return self.listed[0] if sentence in self.held else None
