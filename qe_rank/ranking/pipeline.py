"""Choose translations for texts as users bring them: blank, very long, or split into subwords."""

from collections.abc import Sequence
from dataclasses import replace

import regex

from qe_rank.ranking.choices import Candidate, Choice, Judges, Pool, Strategy
from qe_rank.ranking.stages import Stages
from qe_rank.text.segmentation import join, passages

PASSAGE_BYTES = 500  # a longer source is translated sentence by sentence, well within any model's limits


def translate(sources: Sequence[str], strategy: Strategy, stages: Stages, judges: Judges) -> list[Choice]:
    parts = [[own.strip() for own in passages(source, PASSAGE_BYTES) if own.strip()] for source in sources]
    texts = list(dict.fromkeys(text for own in parts for text in own))
    chosen = dict(zip(texts, strategy.select(texts, stages, judges), strict=True))
    for text, choice in chosen.items():
        if stages.translator.unknown_share([text]):
            choice.flags = [*choice.flags, "unknown_characters"]
    return [
        _whole(source, [chosen[text] for text in own]) for source, own in zip(sources, parts, strict=True)
    ]


def rerank(
    sources: Sequence[str], candidates: Sequence[Sequence[str]], strategy: Strategy, judges: Judges
) -> list[Choice]:
    """Texts are judged with their subwords joined, and returned as they came."""
    pools = []
    for source, texts in zip(map(join_subwords, sources), candidates, strict=True):
        own = [Candidate(join_subwords(text), f"candidate {n}", source) for n, text in enumerate(texts, 1)]
        pools.append(Pool(source, own or [Candidate("", "no candidate", source)]))
    choices = strategy.rerank(pools, judges)
    for choice, source, texts in zip(choices, sources, candidates, strict=True):
        for candidate, text in zip(choice.candidates, texts, strict=False):
            candidate.text = text
        choice.source, choice.translation = source, choice.candidates[choice.index or 0].text
    return choices


def join_subwords(text: str) -> str:
    """Undo BPE's `@@ ` or SentencePiece's `▁`."""
    if text.lstrip().startswith("▁"):
        return text.replace(" ", "").replace("▁", " ").strip()
    return regex.sub(r"(?<=\S)@@(?: |$)", "", text).strip()


def _whole(source: str, pieces: list[Choice]) -> Choice:
    if len(pieces) == 1:
        return replace(pieces[0], source=source)
    if not pieces:
        return Choice(source, "", None, "the source is blank", [], ["empty"])
    flags = list(dict.fromkeys(["pieces", *(flag for own in pieces for flag in own.flags)]))
    translation = join([own.translation for own in pieces])
    return Choice(source, translation, None, "it was translated in pieces", [], flags, pieces)
