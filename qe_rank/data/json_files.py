"""Corpora that come as a JSON list of objects."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from qe_rank.errors import UserError


def parse_json_list(content: bytes, name: str) -> list[dict[str, Any]]:
    try:
        items = json.loads(content)
    except ValueError as error:
        raise UserError(f"{name} is not valid JSON: {error}.") from error
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise UserError(f"{name} should hold a JSON list of objects.")
    return items


@contextmanager
def fields_of(name: str, layout: str) -> Iterator[None]:
    """Report a field that is missing, or of the wrong type, as a fault of the file."""
    try:
        yield
    except KeyError as error:
        raise UserError(f"{name} is not in {layout}'s layout: an entry has no {error}.") from error
    except (TypeError, AttributeError, ValueError) as error:
        raise UserError(
            f"{name} is not in {layout}'s layout: a field has the wrong type ({error})."
        ) from error
