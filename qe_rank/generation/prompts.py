"""Prompts, with fields for the text and its languages."""

import re

from qe_rank.errors import UserError
from qe_rank.text.languages import language


def name_languages(prompt: str, **codes: str) -> str:
    """Fill fields such as {source} with languages' English names, and leave {text} for later."""
    if "{text}" not in prompt:
        raise UserError(f"The prompt {prompt!r} has no {{text}} in it.")
    if unknown := set(re.findall(r"\{(\w+)\}", prompt)) - {"text", *codes}:
        known = ", ".join(["text", *codes])
        raise UserError(f"The prompt {prompt!r} has the field {{{min(unknown)}}}. Its fields are {known}.")
    for field, code in codes.items():
        if f"{{{field}}}" in prompt:
            prompt = prompt.replace(f"{{{field}}}", language(code).display_name("en"))
    return prompt


def fill(prompt: str, texts: list[str]) -> list[str]:
    return [prompt.replace("{text}", text) for text in texts]
