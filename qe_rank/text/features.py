"""Surface features of a pair of texts. Saved models read them, so their values must never change."""

import regex


def is_latin(text: str) -> bool:
    """Return whether all of a text's letters are Latin ones."""
    return not regex.search(r"[\p{L}--\p{Latin}--\p{Common}]", text, regex.V1)


def copied_share(source: str, translation: str) -> float:
    """Return the share of the source's letters that are in plain words which the translation has too."""
    plain = [word for word in regex.findall(r"[\p{L}\p{M}]+", source) if not word[0].isupper()]
    found = set(regex.findall(r"[\p{L}\p{M}]+", translation))
    return sum(len(word) for word in plain if word in found) / (4 + sum(map(len, plain)))
