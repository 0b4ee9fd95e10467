"""Get placeholders, tags, addresses and emoji through any translator intact."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from qe_rank.errors import UserError
from qe_rank.generation.base import Outputs, Translator
from qe_rank.storage.fingerprints import fingerprint_code
from qe_rank.text import markup, verbatim
from qe_rank.text.verbatim import Disguised

Ask = Callable[[list[str]], Sequence[Outputs]]


class ProtectedTranslator(Translator):
    """Returns only translations that keep their source's verbatim parts. It tries three ways in turn.

    1. The text as it is, unless the translator's vocabulary cannot spell it.
    2. The text with a short name such as X1 in place of each part.
    3. The stretches between the parts, each alone. This reads worst, and cannot fail.

    A model that runs in this process also gets a text in capitals folded, since it would garble that.
    """

    def __init__(self, translator: Translator) -> None:
        self.translator = translator
        self.beams, self.can_sample, self.chunk_size = (
            translator.beams,
            translator.can_sample,
            translator.chunk_size,
        )
        self.folds_capitals = translator.unknown_share(["a"]) is not None

    @property
    def settings(self) -> dict[str, Any]:
        return self.translator.settings | {
            "protection": fingerprint_code(ProtectedTranslator, verbatim, markup)
        }

    def translate(self, texts: list[str], beams: int) -> list[Outputs]:
        return self._protected(partial(self.translator.translate, beams=beams), texts)

    def sample(self, texts: list[str], count: int) -> list[Outputs]:
        return self._protected(partial(self.translator.sample, count=count), texts)

    def calls_for_samples(self, count: int) -> int:
        return self.translator.calls_for_samples(count)

    def unknown_share(self, texts: Sequence[str]) -> float | None:
        return self.translator.unknown_share([verbatim.cover_verbatim(text, " ") for text in texts])

    def _protected(self, ask: Ask, texts: list[str]) -> list[Outputs]:
        found: dict[str, Outputs] = {}
        plain = [text for text in texts if self._can_go_as_it_is(text)]
        for text, outputs in zip(plain, ask(plain) if plain else [], strict=True):
            if not isinstance(outputs, UserError) and verbatim.find_verbatim(text):
                outputs = [output for output in outputs if verbatim.keeps_verbatim(text, output)]
            found[text] = outputs
        for split in verbatim.split_outside_sentences, verbatim.split_at_verbatim:
            if pending := [text for text in texts if not found.get(text)]:
                found.update(zip(pending, self._in_pieces(ask, list(map(split, pending))), strict=True))
        return [found[text] for text in texts]

    def _can_go_as_it_is(self, text: str) -> bool:
        if Disguised(text, self.folds_capitals).is_folded:
            return False
        return not (verbatim.find_verbatim(text) and self.translator.unknown_share([text]))

    def _in_pieces(self, ask: Ask, splits: list[list[str]]) -> list[Outputs]:
        """Translate each text's pieces in disguise. The pieces at odd places are verbatim, and stay."""
        wordy = [piece.strip() for pieces in splits for piece in pieces[::2] if verbatim.has_words(piece)]
        disguises = [Disguised(piece, self.folds_capitals) for piece in dict.fromkeys(wordy)]
        answers = ask([disguise.text for disguise in disguises]) if disguises else []
        translations: dict[str, Outputs] = {}
        for disguise, outputs in zip(disguises, answers, strict=True):
            if not isinstance(outputs, UserError):
                outputs = [text for text in map(disguise.restore, outputs) if text is not None]
            translations[disguise.original] = outputs
        return [_join(pieces, translations) for pieces in splits]


def _join(pieces: list[str], translations: dict[str, Outputs]) -> Outputs:
    """Join each piece's best translation, then each one's second best, and so on. Spaces are kept."""
    options = []
    for place, piece in enumerate(pieces):
        outputs = translations.get(piece.strip(), [piece.strip()]) if place % 2 == 0 else [piece.strip()]
        if isinstance(outputs, UserError) or not outputs:
            return outputs
        options.append([piece.replace(piece.strip(), output.strip(), 1) for output in outputs])
    ranks = range(max(map(len, options)))
    return ["".join(texts[min(rank, len(texts) - 1)] for texts in options) for rank in ranks]
