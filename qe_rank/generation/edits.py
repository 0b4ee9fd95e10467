"""Paraphrases of English by rule. They need no model, and keep the meaning.

Some edits break a text into lines, which the translator then gets one at a time.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import regex

from qe_rank.errors import UserError
from qe_rank.generation.base import Paraphraser
from qe_rank.storage.fingerprints import fingerprint_code
from qe_rank.text import segmentation
from qe_rank.text.languages import main_language

NO_QUESTION = r"(?![^.!?]{0,200}\?)"  # in one, "not" would have to move
# 's is spelled out only after these words, and not before a sign that it means "has". 'd is as unclear.
CONTRACTIONS = {
    rf"\b([Cc])an['’]t\b{NO_QUESTION}": r"\1annot",
    rf"\b([Ww])on['’]t\b{NO_QUESTION}": r"\1ill not",
    rf"(?i)\b(is|are|was|were|do|does|did|has|have|had|could|would|should)n['’]t\b{NO_QUESTION}": r"\1 not",
    r"(?i)\b(it|that|there|here|what|who|he|she)['’]s\b(?! (?:\w+ )?(?:been|got|had|\w+ed)\b)": r"\1 is",
    r"\bI['’]m\b": "I am",
    r"(?<=\w)['’]re\b": " are",
    r"(?<=\w)['’]ve\b": " have",
    r"(?<=\w)['’]ll\b": " will",
}
OPENER = regex.compile(r"(?<=^|[.!?] +)(?:(?:And so|So|Now|Well|OK|Okay|You know|I mean), +|And +)+(\w)")
ASIDE = regex.compile(r", +(?:you know|I mean|like),(?= )")

# The spaces before words that open a clause, and before those that may open a clause or a phrase.
CLAUSE_OPENERS = "and (?:I|we|you|he|she|it|they|then|so|this|that)|but|because|which|when|where|while|if"
CONJUNCTION = regex.compile(rf"(?<=\w) +(?=(?:{CLAUSE_OPENERS})\b)")
JOINT = regex.compile(rf"(?<=\w) +(?=(?:{CLAUSE_OPENERS}|and|that|who|how|what)\b)")


def spell_out_contractions(text: str) -> str:
    for pattern, spelled in CONTRACTIONS.items():
        text = regex.sub(pattern, spelled, text)
    return text


def drop_fillers(text: str) -> str:
    """Drop words of speech that say nothing, such as an opening "Well," or an inner ", you know,"."""
    return ASIDE.sub(",", OPENER.sub(lambda opener: opener[1].upper(), text))


def simplify_punctuation(text: str) -> str:
    """Turn dashes and semicolons between words into commas."""
    return regex.sub(r"(?<=\w)(?: --| [–—]|;) +(?=\w)", ", ", text)


def split_sentences(text: str) -> str:
    return "\n".join(segmentation.sentences(text))


def split_clauses(text: str, fewest_words: int, joint: regex.Pattern | None = None) -> str:
    """Break the text at its punctuation, and before each `joint`, into lines of `fewest_words` or more."""
    joints = [found.end() for found in joint.finditer(text)] if joint else []
    *lines, last = segmentation.clauses(text, fewest_words, joints)
    return "\n".join([*(line + "," * line[-1].isalnum() for line in lines), last])


EDITS: dict[str, Callable[[str], str]] = {
    "contractions": spell_out_contractions,
    "fillers": drop_fillers,
    "punctuation": simplify_punctuation,
    "sentences": split_sentences,
    "long_clauses": partial(split_clauses, fewest_words=7),
    "clauses": partial(split_clauses, fewest_words=4),
    "short_clauses": partial(split_clauses, fewest_words=2),
    "conjunctions": partial(split_clauses, fewest_words=4, joint=CONJUNCTION),
    "long_phrases": partial(split_clauses, fewest_words=6, joint=JOINT),
    "phrases": partial(split_clauses, fewest_words=3, joint=JOINT),
}


class EditParaphraser(Paraphraser):
    """Gives one paraphrase for each recipe: a list of `EDITS`, which are made in turn."""

    chunk_size = 4096

    def __init__(self, recipes: list[list[str]], source: str) -> None:
        if main_language(source) != "en":
            raise UserError(f"paraphraser=edits rewords only English, and the source language is {source}.")
        if unknown := {name for recipe in recipes for name in recipe} - EDITS.keys():
            raise UserError(f"There is no edit {min(unknown)!r}. The edits are {', '.join(EDITS)}.")
        self.recipes = recipes

    @property
    def settings(self) -> dict[str, Any]:
        return {"recipes": self.recipes, "code": fingerprint_code(EditParaphraser, segmentation)}

    def paraphrase(self, texts: list[str]) -> list[list[str]]:
        return [[_follow(recipe, text) for recipe in self.recipes] for text in texts]


def _follow(recipe: list[str], text: str) -> str:
    for name in recipe:
        text = "\n".join(map(EDITS[name], text.split("\n")))
    return text
