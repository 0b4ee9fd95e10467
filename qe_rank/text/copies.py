"""Tell a source that was left untranslated from one that rightly stays as it is."""

from typing import Literal

import regex

from qe_rank.text.features import is_latin
from qe_rank.text.languages import identify, known_language, usual_script
from qe_rank.text.local_names import Key, english_name, name_in
from qe_rank.text.neutralising import prose
from qe_rank.text.values import Segment
from qe_rank.text.words import WORD, dictionary

Verdict = Literal["changed", "right", "doubtful", "untranslated"]

UNIT_SYMBOLS = (
    "[kcmnµμ]?[mgls]|[mdc]?L|[kKMGT]i?[Bb](?:ps|it)?|[kMG]?(?:Hz|Wh?|Pa|J)|m?(?:V|Ah?)|°[CF]?|m?mol|k?cal"
    "|h|min|px|pt|dpi|fps|rpm|ppm|mph|psi|dB|oz|lbs?|ft|mmHg|pH"
)
# A token that is no word of any language.
CODE = regex.compile(
    rf"""(?:{UNIT_SYMBOLS})[²³]?(?:/(?:{UNIT_SYMBOLS})[²³]?)*+ | \p{{Latin}}
    | (?=[!-~]++$)(?:
        .*?(?:[\d_\\=]|[a-z][A-Z]|\w\.\w).*+  # utf8, user_name, iPhone, setup.py
        | (?:--?|[/.@\#]|~/|(?:Ctrl|Alt|Shift|Cmd)\+)\w.*+  # --force, /usr/bin, Ctrl+C
    )""",
    regex.VERBOSE,
)
TOKEN = regex.compile(r"[^\s,;:!?()\[\]\"“”„«»]++")
# English words that many languages in the Latin script write in the same way.
INTERNATIONAL_WORDS = (
    "admin album audio blog browser chat code computer dashboard design detail details download downloads "
    "e-mail editor email export fax filter format forum hardware hotel import index info information "
    "internet layout link links login logo mail menu minute name newsletter offline online option pause "
    "pixel plugin position radio region router server software standard start status stop system tablet tag "
    "tags taxi team test text total update upload version video website zoom"
)
INTERNATIONAL = set(INTERNATIONAL_WORDS.split())


def judge_copy(segment: Segment) -> Verdict:
    """Return whether a translation has `changed` its source's words and, if not, whether that is `right`.

    A copy is `doubtful` if its words are ordinary ones in both languages.
    """
    source, translation = prose(segment.source).text, prose(segment.translation).text
    if _spelling(source) != _spelling(translation):
        return "changed"
    language, target = known_language(segment.source_language), known_language(segment.target_language)
    tokens = [token.rstrip(".…'") for token in TOKEN.findall(source)]
    words = [token for token in tokens if WORD.search(token) and not CODE.fullmatch(token)]
    if not words or (language and language == target):
        return "right"
    if not all(map(is_latin, words)):
        return _judge_other_script(words, segment.target_language)
    if key := english_name(" ".join(words)):
        return _judge_local_name(key, target)
    ordinary = _ordinary_words(words, language or identify(source) or "en")
    return _judge_ordinary_words(ordinary, target) if ordinary else "right"


def _spelling(text: str) -> list[str]:
    """The words and symbols: all but digits and punctuation, which each language writes in its own way."""
    return regex.findall(rf"{WORD.pattern}|\p{{S}}", text.casefold())


def _judge_other_script(words: list[str], target: str | None) -> Verdict:
    """A word or two may be a name, or a word that both languages have, unless their scripts differ."""
    if len("".join(words)) > 12 or (target and usual_script(target) == "Latn"):
        return "untranslated"
    return "doubtful" if target or all(word[0].isupper() for word in words) else "untranslated"


def _judge_local_name(key: Key, target: str | None) -> Verdict:
    """Such a name is right if the target writes it as English does or, without one, if some languages do."""
    if target and name_in(target, key):
        return "right" if name_in(target, key) == name_in("en", key) else "untranslated"
    is_shared = any(name_in(language, key) == name_in("en", key) for language in ("de", "fr", "es"))
    return "right" if is_shared else "untranslated"


def _ordinary_words(tokens: list[str], language: str) -> list[str]:
    """Return the words that are not names, or none if the whole is a name, as `Microsoft Windows` is."""
    english, native = dictionary("en"), dictionary(language)
    ordinary, names = [], 0
    for token in tokens:
        word = "".join(WORD.findall(token)[:1]) if token.lower() not in INTERNATIONAL else token
        is_word = word.lower() in english or word.lower() in INTERNATIONAL
        if word[0].islower() or (english_name(word) or [""])[0] == "language":
            ordinary.append(word)
        elif word.title() in english or word in english:
            names += not is_word  # `Smith` and `Berlin` are both, and count for neither
        elif is_word or word.lower() in native or (language == "de" and word.title() in native):
            ordinary.append(word.lower())
        else:
            names += 1
    lower_case = sum(token[0].islower() for token in tokens)
    return ordinary if len(ordinary) > names or lower_case > 1 else []


def _judge_ordinary_words(words: list[str], target: str | None) -> Verdict:
    if len(words) > 2 or (target and usual_script(target) != "Latn"):
        return "untranslated"
    known = dictionary(target) if target else {}
    if all(word in INTERNATIONAL and (not known or word in known or word.title() in known) for word in words):
        return "right"
    shared = (word in known or (len(word) > 4 and known.get(word.title()) == word.title()) for word in words)
    return "doubtful" if all(shared) else "untranslated"
