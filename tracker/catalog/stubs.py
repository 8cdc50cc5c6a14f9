"""Lines for a person to paste into catalog.toml.

What the person must find out is commented out, so that a careless paste states no fact.
"""

import json

from tracker.domain import FACTS

# By the name of the fact.
QUESTIONS = {
    "side": "open = true  # or false",
    "released": "release_date = YYYY-MM-DD",
    "licence": 'licence = "MIT"',
    "params_billions": "params_billions = 70  # the total, and not the active ones",
}


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)  # which TOML reads alike


def model(name: str, *facts: str) -> str:
    asked = [f"# {QUESTIONS.get(fact) or FACTS[fact].key + ' ='}" for fact in facts]
    return "\n".join(["[[model]]", f"name = {_quoted(name)}", *asked, '# evidence = "https://"'])


def alias(name: str, other_name: str) -> str:
    return f"[[model]]\nname = {_quoted(name)}\naliases = [{_quoted(other_name)}]"


def licence(name: str) -> str:
    return "\n".join(
        [
            "[[licence]]",
            f"name = {_quoted(name)}",
            'tier = "any"  # or "commercial", or "permissive"',
            '# excludes = []  # or territories, such as ["EU", "GB"]',
            '# url = "https://"',
        ]
    )
