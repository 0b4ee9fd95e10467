"""Tell an encoder-decoder model its languages, in whichever way its family takes them."""

from collections.abc import Collection
from dataclasses import dataclass

import langcodes
import regex

from qe_rank.errors import UserError
from qe_rank.generation.seq2seq import Seq2Seq
from qe_rank.text.languages import language

SAME_LANGUAGE = {"no": "nb"}  # Norwegian is Bokmål unless it says otherwise
SAME_SCRIPT = {"Kore": "Hang"}


@dataclass(frozen=True)
class LanguageHints:
    """How one model is told to translate between two languages.

    Args:
        prefix: What T5, and an opus-mt model with several targets, read before the text.
        source_code: What the tokenizer of NLLB, M2M100 or mBART starts the text with.
        first_token: What their output is made to start with.
    """

    prefix: str = ""
    source_code: str | None = None
    first_token: int | None = None


def language_hints(model: Seq2Seq, source: str, target: str) -> LanguageHints:
    """Return the hints for a model that was given no prompt, or refuse a language that it does not know."""
    name = model.files.name
    if model.is_t5:
        return LanguageHints(prefix=_t5_prefix(model, source, target))
    tokenizer = model.tokenizer
    if targets := getattr(tokenizer, "supported_language_codes", None):
        return LanguageHints(prefix=f"{model_code(target, targets, name)} ")
    if not hasattr(tokenizer, "src_lang"):
        return LanguageHints()  # it knows one pair only
    ids = getattr(tokenizer, "lang_code_to_id", None) or {
        token: number for token, number in tokenizer.get_added_vocab().items() if "_" in token
    }
    return LanguageHints(
        source_code=model_code(source, ids, name), first_token=ids[model_code(target, ids, name)]
    )


def model_code(code: str, known: Collection[str], model_name: str) -> str:
    """Return a model's own code for a language, such as `arb_Arab`, `de_DE` or `>>por<<`.

    A model would read a code that it lacks as an unknown token, and translate on regardless.
    """
    if code in known:
        return code
    wanted = language(code)
    script = wanted.maximize().script or ""
    scripts = {
        candidate: parsed.script
        for candidate in known
        if (parsed := _parse(candidate)) and _main_code(parsed) == _main_code(wanted)
    }
    for acceptable in SAME_SCRIPT.get(script, script), None:
        if fitting := [candidate for candidate in scripts if scripts[candidate] == acceptable]:
            return fitting[0]
    if len(scripts) == 1 and not wanted.script:
        return next(iter(scripts))
    raise UserError(
        f"{model_name} has no language for {code}. If it has one under another code, such as "
        f"{min(known)}, give that as translator.source or translator.target."
    )


def _parse(code: str) -> langcodes.Language | None:
    """mBART's regions, such as XX, mean nothing, so only a language and a script are read."""
    tag = regex.match(r"[>_]*([a-z]{2,3}(?:_[A-Z][a-z]{3})?)(?![a-z])", code)
    return langcodes.Language.get(tag[1]) if tag else None


def _main_code(parsed: langcodes.Language) -> str:
    code = parsed.prefer_macrolanguage().language or ""
    return SAME_LANGUAGE.get(code, code)


def _t5_prefix(model: Seq2Seq, source: str, target: str) -> str:
    """T5's config lists its tasks. One that lists no translation knows one pair, and needs no prefix."""
    tasks = getattr(model.config, "task_specific_params", None) or {}
    pairs = {
        task.removeprefix("translation_"): tasks[task] for task in tasks if task.startswith("translation_")
    }
    pair = f"{language(source).language}_to_{language(target).language}"
    if pairs and pair not in pairs:
        known = ", ".join(name.replace("_", " ") for name in pairs)
        raise UserError(
            f"{model.files.name} translates only {known}. Choose another, or set translator.prompt."
        )
    return pairs[pair].get("prefix", "") if pairs else ""
