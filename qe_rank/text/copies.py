"""Tell a source that was left untranslated from one that rightly stays as it is."""

from typing import Literal

import regex

from qe_rank.text.features import is_latin
from qe_rank.text.languages import identify, known_language, usual_script
from qe_rank.text.local_names import Key, english_name, name_in
from qe_rank.text.neutralising import prose
from qe_rank.text.values import Segment
from qe_rank.text.word_kinds import INTERNATIONAL, WordKind, is_code, is_everyday, word_kind
from qe_rank.text.words import WORD, dictionary

Verdict = Literal["changed", "right", "doubtful", "untranslated"]

NAME_OPENERS = ("the", "new")  # The Beatles, New York
TOKEN = regex.compile(r"[^\s,;:!?()\[\]\"“”„«»]++")


def judge_copy(segment: Segment) -> Verdict:
    """Return whether a translation has `changed` its source's words and, if not, whether that is `right`.

    A copy is `doubtful` if its words may be a name, or are ordinary ones in both languages.
    """
    source, translation = prose(segment.source).text, prose(segment.translation).text
    if _spelling(source) != _spelling(translation):
        return "changed"
    language, target = known_language(segment.source_language), known_language(segment.target_language)
    tokens = [token.rstrip(".…'") for token in TOKEN.findall(source)]
    words = [token for token in tokens if not is_code(token)]
    if not words or (language and language == target):
        return "right"
    if not all(map(is_latin, words)):
        return _judge_other_script(words, segment.target_language)
    if key := english_name(" ".join(words)):
        return _judge_local_name(key, target)
    spoken = language or identify(source) or "en"
    kinds = [
        word_kind(word, spoken, in_capitals=source.isupper(), is_alone=len(words) == 1) for word in words
    ]
    ordinary = [word.lower() for word, kind in zip(words, kinds, strict=True) if kind == "ordinary"]
    if not ordinary or (kinds == ["ordinary", "name"] and ordinary[0] in NAME_OPENERS):
        return "doubtful" if kinds == ["unknown"] and not language else "right"
    if _is_title_of_something(words, kinds):
        return "doubtful"
    return _judge_ordinary_words(ordinary, target)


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


def _is_title_of_something(words: list[str], kinds: list[WordKind]) -> bool:
    """Return whether names lead and outweigh the ordinary words, as in `Microsoft Flight Simulator`."""
    names = sum(kind in ("name", "unknown") for kind in kinds)
    small = sum(word[0].islower() for word in words)
    if small > 1 or (small and "name" not in kinds):
        return False
    lead = 1 if kinds[0] == "name" else -1 if is_everyday(words[0].lower()) else 0
    return kinds.count("ordinary") <= names + lead


def _judge_ordinary_words(words: list[str], target: str | None) -> Verdict:
    if len(words) > 2 or (target and usual_script(target) != "Latn"):
        return "untranslated"
    known = dictionary(target) if target else {}
    if all(word in INTERNATIONAL and (not known or word in known or word.title() in known) for word in words):
        return "right"
    shared = (word in known or (len(word) > 4 and known.get(word.title()) == word.title()) for word in words)
    return "doubtful" if all(shared) else "untranslated"
