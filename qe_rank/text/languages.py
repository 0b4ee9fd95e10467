"""Language codes, and telling which language a text is in."""

from functools import cache, lru_cache

import langcodes
import pycld2
import regex

from qe_rank.errors import UserError

IDENTIFIED_CHARACTERS = 2000  # more would not change the answer
SURE_PERCENT = 90  # of a text that must be in one language


def language(code: str) -> langcodes.Language:
    """Parse a code such as `de`, `pt-BR` or NLLB's `zho_Hans`."""
    if not langcodes.tag_is_valid(code):
        raise UserError(f"{code!r} is not a language code such as en, de or pt-BR.")
    return langcodes.Language.get(code)


@lru_cache(256)
def main_language(code: str) -> str:
    """Return the shortest code of the widest language: `zh` for `zh-TW`, `zho_Hans`, `cmn` and `yue_Hant`."""
    if not langcodes.tag_is_valid(code):  # a corpus's files may end in any word
        return code
    parsed = langcodes.Language.get(code).prefer_macrolanguage()
    return "zh" if parsed.maximize().script in ("Hans", "Hant") else parsed.language or "und"


@lru_cache(256)
def usual_script(code: str) -> str | None:
    """Return the script that a language code names or implies, such as `Latn`, if the code is valid."""
    return langcodes.Language.get(code).maximize().script if langcodes.tag_is_valid(code) else None


@lru_cache(256)
def known_language(code: str | None) -> str | None:
    """Return a code's main language, or None if there is no code or it names no one language."""
    if code and langcodes.tag_is_valid(code) and (main := main_language(code)) not in ("und", "mul", "zxx"):
        return main
    return None


@lru_cache(256)
def identify(text: str, *, expected: str | None = None, guess: bool = False) -> str | None:
    """Return the main language of a text, by Compact Language Detector 2, or None if that is not sure.

    Args:
        text: Without markup.
        expected: A main language that gets the benefit of any doubt.
        guess: Whether to answer for a short or mixed text too.
    """
    words = " ".join(regex.findall(r"[\p{L}\p{M}'’]+", text[:IDENTIFIED_CHARACTERS]))
    hint = {"hintLanguage": identifiable_languages()[expected]} if expected else {}
    is_reliable, _, ((_, code, percent, _), *_) = pycld2.detect(words, True, bestEffort=guess, **hint)
    is_sure = is_reliable and percent >= SURE_PERCENT
    return known_language(code) if code != "un" and (guess or is_sure) else None


@cache
def identifiable_languages() -> dict[str, str]:
    """Return the detector's own code for each main language that it knows."""
    detected = set(pycld2.DETECTED_LANGUAGES)
    codes = [code for name, code in pycld2.LANGUAGES if name in detected and "-" not in code]
    return {langcodes.Language.get(code).prefer_macrolanguage().language or "": code for code in codes}
