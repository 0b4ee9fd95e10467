"""Words, dictionaries, and lengths that can be compared between scripts."""

from collections.abc import Mapping
from functools import cache

import regex

WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*+")
SIGN = regex.compile(r"[\w\p{S}&%#@§]")  # what can stand for a word, as punctuation cannot

# About how many English letters one character of a script says.
LETTER = regex.compile(r"[\p{L}\p{M}]")
LETTERS_PER_CHARACTER = {
    regex.compile(r"\p{Han}"): 3.0,
    regex.compile(r"[\p{Hangul}\p{Ethiopic}]"): 2.2,
    regex.compile(r"[\p{Hebrew}\p{Hiragana}\p{Katakana}]"): 1.4,
    regex.compile(r"\p{Arabic}"): 1.2,
}


def letter_count(text: str) -> float:
    """Return about how many letters a text would have in an alphabet."""
    extra = sum((weight - 1) * len(script.findall(text)) for script, weight in LETTERS_PER_CHARACTER.items())
    return len(LETTER.findall(text)) + extra


@cache
def dictionary(language: str) -> Mapping[str, str]:
    """Return the lemma of each of a language's word forms, with names in capitals, if simplemma has them.

    Loading takes up to a few seconds, so ask only about a text that is already in doubt.
    """
    from simplemma.strategies.dictionaries import LOW_MEMORY_DICTIONARY_FACTORY

    code = {"no": "nb", "hr": "hbs", "bs": "hbs", "sr": "hbs"}.get(language, language)
    try:
        return LOW_MEMORY_DICTIONARY_FACTORY.get_dictionary(code)
    except ValueError:
        return {}
