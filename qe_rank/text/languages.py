"""Language codes."""

import langcodes

from qe_rank.errors import UserError


def language(code: str) -> langcodes.Language:
    """Parse a code such as `de`, `pt-BR` or NLLB's `zho_Hans`."""
    if not langcodes.tag_is_valid(code):
        raise UserError(f"{code!r} is not a language code such as en, de or pt-BR.")
    return langcodes.Language.get(code)


def main_language(code: str) -> str:
    """Return the shortest code of the widest language: `zh` for `zh-TW`, `zho_Hans`, `cmn` and `yue_Hant`."""
    if not langcodes.tag_is_valid(code):  # a corpus's files may end in any word
        return code
    parsed = langcodes.Language.get(code).prefer_macrolanguage()
    return "zh" if parsed.maximize().script in ("Hans", "Hant") else parsed.language or "und"
