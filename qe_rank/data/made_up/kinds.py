"""Every kind of made-up edit by name, and the rows that one kind makes."""

import random
from collections.abc import Iterator, Sequence

from qe_rank.data.corpus import UNEDITED, Record
from qe_rank.data.made_up import coverage, grammar, harmless, negation, substitutions
from qe_rank.data.made_up.bitext import Bitext, Pair
from qe_rank.data.made_up.edits import RIGHT, Edit, Kind, apply, overlap
from qe_rank.text.values import Side

KINDS: dict[str, Kind] = {
    "negation_removed": negation.NegationRemoved(),
    "negation_added": negation.NegationAdded(),
    "opposite": substitutions.Opposite(),
    "sibling": substitutions.Sibling(),
    "neighbour": substitutions.Neighbour(),
    "name": substitutions.Name(),
    "figure": substitutions.Figure(),
    "swap": substitutions.Swap(),
    "minimal_pair": substitutions.MinimalPair(),
    "word_cut": coverage.WordCut(),
    "phrase_cut": coverage.PhraseCut(),
    "word_added": coverage.WordAdded(),
    "phrase_added": coverage.PhraseAdded(),
    "word_untranslated": coverage.WordUntranslated(),
    "unrelated": coverage.Unrelated(),
    "inflection": grammar.Inflection(),
    "broken_grammar": grammar.BrokenGrammar(),
    "word_order": grammar.WordOrder(),
    "typo": grammar.Typo(),
    "synonym": harmless.Synonym(),
    "digits": harmless.Digits(),
    "source_typo": harmless.SourceTypo(),
}
SECOND_ERRORS = ("opposite", "sibling", "neighbour", "name", "word_cut", "word_added")
LONG = 16  # a sentence of more words may get a second error, since there is little to learn from the rest
SECOND_ERROR_SHARE = 0.35
JOINED_SHARE = 0.07  # of short sentences, those that get another after them
TWIN_SHARE = 0.7  # of edited rows, those that also appear unedited
ATTEMPTS = 60  # for each row that is wanted


def made_up_rows(
    name: str, bitexts: Sequence[Bitext], count: int, chance: random.Random, *, second_errors: bool
) -> Iterator[Record]:
    """Up to `count` rows of one kind, most of them followed by their unedited twin.

    The twins keep an estimator from learning which sentences a kind fits, in place of what it does to them.
    """
    kind, made = KINDS[name], set[tuple[str, str]]()
    weights = [len(bitext.pairs) ** 0.5 * (1 + (bitext.language.code == "en") / 4) for bitext in bitexts]
    for _ in range(ATTEMPTS * count if any(weights) else 0):
        if len(made) == count:
            return
        (bitext,) = chance.choices(bitexts, weights)
        pair = _draw_pair(bitext, chance)
        if (pair.sentence.text, pair.counterpart.text) in made or not (
            edits := kind.edit(pair, bitext, chance)
        ):
            continue
        made.add((pair.sentence.text, pair.counterpart.text))
        side, score = chance.choice([*kind.sides, kind.sides[-1]]), kind.score
        roomy = second_errors and kind.harmful and len(pair.sentence.words) > LONG
        if roomy and chance.random() < SECOND_ERROR_SHARE:
            more = KINDS[chance.choice(SECOND_ERRORS)].edit(pair, bitext, chance)
            if more and not overlap(edits + more):
                edits, score = edits + more, 0.7 * score
        labels = {"label": float(score), "z": float(score), "kind": name}
        yield _row(pair, bitext, side, edits, kind, chance) | labels
        if kind.severity and chance.random() < TWIN_SHARE:
            labels = {"label": float(RIGHT), "z": float(RIGHT), "kind": UNEDITED, "harmful": False}
            yield _row(pair, bitext, side, [], kind, chance) | labels


def _draw_pair(bitext: Bitext, chance: random.Random) -> Pair:
    pair = chance.choice(bitext.pairs)
    is_sentence = pair.sentence.text[-1] in ".!?。" and pair.counterpart.text[-1] in ".!?。"
    if is_sentence and len(pair.sentence.words) < LONG and chance.random() < JOINED_SHARE:
        return bitext.joined(pair, chance.choice(bitext.pairs))
    return pair


def _row(
    pair: Pair, bitext: Bitext, side: Side, edits: list[Edit], kind: Kind, chance: random.Random
) -> Record:
    edited, places = apply(pair, edits, side)
    order = 1 if side == "source" else -1
    source, translation = (edited, pair.counterpart.text)[::order]
    source, translation = harmless.restyled(source, translation, chance)
    lengths = {"source": len(source), "translation": len(translation)}
    return {
        "pair": "-".join((bitext.language.code, bitext.other_language.code)[::order]),
        "source": source,
        "translation": translation,
        "log_probability": None,
        "spans": [
            {"side": where, "start": start, "end": min(end, lengths[where]), "severity": kind.severity}
            for where, start, end in places
            if kind.severity
        ],
        "source_marked": True,
        "harmful": kind.harmful,
    }
