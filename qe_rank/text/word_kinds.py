"""Tell ordinary words from names and codes, by simplemma's dictionaries."""

from typing import Literal

import regex

from qe_rank.text.local_names import english_name
from qe_rank.text.words import WORD, dictionary

WordKind = Literal["ordinary", "name", "acronym", "unknown"]

UNIT_SYMBOLS = (
    "[kcmnµμ]?[mgls]|[mdc]?L|[kKMGT]i?[Bb](?:ps|it)?|[kMG]?(?:Hz|Wh?|Pa|J)|m?(?:V|Ah?)|°[CF]?|m?mol|k?cal"
    "|h|min|px|pt|dpi|fps|rpm|ppm|mph|psi|dB|oz|lbs?|ft|mmHg|pH"
)
# Few jobs need this pattern, so it is compiled on first use.
CODE = rf"""(?x)(?:{UNIT_SYMBOLS})[²³]?(?:/(?:{UNIT_SYMBOLS})[²³]?)*+ | \p{{Latin}}
    | (?=[!-~]++$)(?:
        .*?(?:[\d_\\=]|[a-z][A-Z]|\w\.\w).*+  # utf8, user_name, iPhone, setup.py
        | (?:--?|[/.@\#]|~/|(?:Ctrl|Alt|Shift|Cmd)\+)\w.*+  # --force, /usr/bin, Ctrl+C
    )"""
# English words that many languages in the Latin script write in the same way.
INTERNATIONAL_WORDS = (
    "admin album audio blog browser chat code computer dashboard design detail details download downloads "
    "e-mail editor email export fax filter format forum hardware hotel import index info information "
    "internet layout link links login logo mail menu minute name newsletter offline online option pause "
    "pixel plugin position radio region router server software standard start status stop system tablet tag "
    "tags taxi team test text total update upload version video website zoom"
)
INTERNATIONAL = set(INTERNATIONAL_WORDS.split())
# Words of the English dictionary that, with a capital, are more often names.
NAMES = {"Smith", "York", "Apple", "Chrome", "Excel", "Google", "Safari", "Skype", "Twitter", "Windows"}
FUNCTION_WORDS = {"no", "in", "on", "to", "of", "or", "by", "my", "us", "all", "and", "new", "out"}


def is_code(token: str) -> bool:
    """Return whether a token is no word of any language, but a unit, an identifier, a path or the like."""
    return not WORD.search(token) or bool(regex.fullmatch(CODE, token))


def word_kind(token: str, language: str, *, in_capitals: bool, is_alone: bool) -> WordKind:
    """Return what a token is in a text of some language, which may be all `in_capitals`.

    German nouns look like names, so one counts as ordinary only if it `is_alone`.
    """
    word = token if token.lower() in INTERNATIONAL else WORD.findall(token)[0]
    small, english = word.lower(), dictionary("en")
    if word[0].islower() or small in INTERNATIONAL or (english_name(word) or [""])[0] == "language":
        return "ordinary"
    if word.isupper() and (word in english or not in_capitals):
        return "ordinary" if is_everyday(small) else "acronym"
    if word.title() in english or word in NAMES:
        return "ordinary" if is_everyday(small) and word not in NAMES else "name"
    native = dictionary(language)
    is_noun = is_alone and language == "de" and word.title() in native
    if small in english or small in native or is_noun:
        return "ordinary"
    return "acronym" if word.isupper() and len(word) <= 4 else "unknown"


def is_everyday(word: str) -> bool:
    """Return whether an English word is a verb or the like: so `open` is told from `berlin`, a carriage."""
    stem, english = word.removesuffix("e"), dictionary("en")
    return word in FUNCTION_WORDS or (len(word) > 3 and all(english.get(stem + end) for end in ("ed", "ing")))
