"""The report: one self-contained HTML page.

The page's script builds it from JSON, a page of rows at a time, and sets all of that as text. So
it stays quick with thousands of clauses, and no symbol or file name can become markup.
"""

import base64
import hashlib
import json
from collections.abc import Mapping
from importlib.resources import files
from string import Template


def format_report(content: Mapping[str, object]) -> str:
    page, style, script = (
        files(__name__).joinpath(name).read_text(encoding="utf-8")
        for name in ("page.html", "style.css", "script.js")
    )
    data = encode_json(content)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return Template(page).substitute(style=style, script=script, digest=digest, data=data)


def encode_json(value: object) -> str:
    """Return ASCII JSON that cannot end the `script` element that holds it."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")
