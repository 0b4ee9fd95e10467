"""The translation must be in the target language."""

from collections.abc import Iterator
from dataclasses import dataclass

import regex
from pydantic import PositiveInt

from qe_rank.text.checks.base import Check
from qe_rank.text.languages import identifiable_languages, identify, known_language, usual_script
from qe_rank.text.neutralising import prose
from qe_rank.text.values import Segment, Span
from qe_rank.text.words import WORD, dictionary, letter_count

# The detector confuses the languages of each group in a single sentence, so none is held against another.
CLOSE_LANGUAGES = (
    "bs hr sr sl mk, bg mk sr ru, ru be, cs sk, da no nn, is fo, id ms jv su, es gl, pt gl, ca oc, nl af fy, "
    "de lb, hi mr ne bh sa, bn as, fa ps ur, tr az"
)
# A text that seems to be in any other language is more often an odd one in the right language.
LIKELY_MISTAKES = (
    "ar bg bn ca cs da de el en es et fa fi fr he hi hr hu id it ja ko lt lv nl no pl pt ro ru sk sl sv "
    "ta th tr uk ur vi zh"
)
TWO_SCRIPTS = {"sr", "bs", "uz", "kk", "az", "ku", "tk"}
KANA = r"\p{Hiragana}\p{Katakana}"
SCRIPT_LETTERS = {
    "Hans": r"\p{Han}",
    "Hant": r"\p{Han}",
    "Jpan": rf"[\p{{Han}}{KANA}]",
    "Kore": r"\p{Hangul}",
}
FOREIGN_SHARE = (
    0.3  # of a short text's words, which the target's dictionary must lack; twice that for a guess
)
SURE_LETTERS = 80  # from here on the detector needs no second opinion


@dataclass
class LanguageCheck(Check):
    """Marks a translation in another language. It says nothing unless the target language is known.

    Args:
        letters: The fewest letters that it judges by. Words that the source has too do not count.
    """

    flag = "language"
    severity = "critical"

    letters: PositiveInt = 20

    def find(self, segment: Segment) -> Iterator[Span]:
        target = _identifiable(segment.target_language)
        if not target:
            return
        copied = set(WORD.findall(segment.source))
        text = WORD.sub(lambda word: "" if word[0] in copied else word[0], prose(segment.translation).text)
        if letter_count(text) >= self.letters and (
            _is_other_script(text, target) or _is_other_language(text, target)
        ):
            yield self.span(segment, "translation")


def _is_other_script(text: str, target: str) -> bool:
    if target in TWO_SCRIPTS:
        return False
    script = usual_script(target) or "Latn"
    return not regex.search(SCRIPT_LETTERS.get(script, rf"\p{{Script={script}}}"), text)


def _is_other_language(text: str, target: str) -> bool:
    """The detector errs on short texts, so there the target's dictionary must agree with it."""
    sure = identify(text, expected=target)
    found = sure or identify(text, expected=target, guess=True)
    if not found or found not in LIKELY_MISTAKES.split() or _could_be(found, target, text):
        return False
    if sure and (usual_script(found) != usual_script(target) or letter_count(text) >= SURE_LETTERS):
        return True
    known, words = dictionary(target), [word for word in WORD.findall(text) if len(word) > 1]
    foreign = [word for word in words if word.lower() not in known and word.title() not in known]
    return (
        bool(known)
        and len(words) > 2
        and len(foreign) >= max(2, FOREIGN_SHARE * len(words) * (1 if sure else 2))
    )


def _identifiable(code: str | None) -> str | None:
    """Return a code's main language, if the detector knows that language in the code's script."""
    main = known_language(code)
    main = "no" if main == "nb" else main
    if not (code and main and main in identifiable_languages()):
        return None
    return main if main in ("zh", "sr") or usual_script(code) == usual_script(main) else None


def _could_be(found: str, target: str, text: str) -> bool:
    if (found, target) == ("zh", "ja"):  # a Japanese heading may have no kana, but a sentence has
        return not regex.search(r"[，。]", text)
    if found == "ja" and not regex.search(f"[{KANA}]", text):
        return True
    return found == target or any(
        {found, target} <= set(group.split()) for group in CLOSE_LANGUAGES.split(",")
    )
