"""HTML pages that need nothing else. Their policy lets no script run but the one that they are given."""

import base64
import hashlib
from typing import Any

import jinja2


def render(template: str, script: str = "", **values: Any) -> str:
    """Return a page in which every value is escaped. `script` is our code, and holds no user's text."""
    loader = jinja2.PackageLoader(__package__, ".")
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return environment.get_template(template).render(script=script, script_hash=script_hash, **values)
