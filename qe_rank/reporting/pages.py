"""HTML pages that need nothing else, and run no script."""

from typing import Any

import jinja2


def render(template: str, **values: Any) -> str:
    loader = jinja2.PackageLoader(__package__, ".")
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return environment.get_template(template).render(**values)
