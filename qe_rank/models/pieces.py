"""Cut segments into pieces that a model can read whole."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from qe_rank.models.roles import ROLES, Role
from qe_rank.models.tokens import SequenceTokenizer, Texts, Tokens
from qe_rank.text.normalising import Excerpt, normalise
from qe_rank.text.segmentation import halving_points
from qe_rank.text.values import PASS_LINE, Prediction, Segment, Span


@dataclass(frozen=True)
class Piece:
    """All or part of a segment, normalised. Its `excerpts` lead back to the texts as they were given."""

    whole: Segment
    excerpts: dict[str, Excerpt]

    @property
    def texts(self) -> Texts:
        return tuple(excerpt.text for excerpt in self.excerpts.values())

    @property
    def segment(self) -> Segment:
        texts: dict = dict(zip(self.excerpts, self.texts, strict=True))
        return replace(self.whole, **texts)

    @property
    def size(self) -> int:
        """Its weight in the whole segment's score."""
        return 1 + sum(map(len, self.texts))

    def locate(self, span: Span) -> Span:
        """Return a span of this piece as a span of the whole segment."""
        return self.excerpts[span.side].relocate(span)

    def halves(self) -> list["Piece"]:
        cuts = list(zip(self.excerpts.items(), halving_points(self.texts), strict=True))
        first = {name: excerpt.cut(0, point) for (name, excerpt), point in cuts}
        second = {name: excerpt.cut(point, len(excerpt.text)) for (name, excerpt), point in cuts}
        return [Piece(self.whole, first), Piece(self.whole, second)]


def split_to_fit(
    segments: Sequence[Segment], role: Role, tokenizers: Sequence[SequenceTokenizer]
) -> list[list[Piece]]:
    """Halve each segment until no tokenizer would cut it. One that the first cannot read has no pieces."""
    wholes = [
        Piece(segment, {name: normalise(getattr(segment, name)) for name in ROLES[role]})
        for segment in segments
    ]
    sequences = [tokenizer([whole.texts for whole in wholes]) for tokenizer in tokenizers]
    pieces: list[list[Piece]] = []
    for whole, *tokens in zip(wholes, *sequences, strict=True):
        if not _is_readable(whole, tokens[0], tokenizers[0]):
            pieces.append([])
        else:
            pieces.append(_halve(whole, tokenizers) if any(each.is_cut for each in tokens) else [whole])
    return pieces


def join_pieces(pieces: Sequence[Piece], predictions: Sequence[Prediction]) -> Prediction:
    """Return a segment's prediction from those of its pieces: all their errors, and their mean by length.

    If a piece with an error fails, the whole does too: right text around an error does not mend it.
    """
    if not pieces:
        return Prediction(None, flags=["unreadable"])
    judged, size = list(zip(pieces, predictions, strict=True)), sum(piece.size for piece in pieces)
    score = sum(piece.size / size * (prediction.score or 0) for piece, prediction in judged)
    errors = [piece.locate(span) for piece, prediction in judged for span in prediction.errors]
    worst = min((prediction.score or 0 for prediction in predictions if prediction.errors), default=PASS_LINE)
    if worst < PASS_LINE:
        score = min(score, (worst + PASS_LINE) / 2)
    errors.sort(key=lambda span: (span.side, span.start))
    return Prediction(score, errors, ["pieces"] if len(pieces) > 1 else [])


def _is_readable(piece: Piece, tokens: Tokens, tokenizer: SequenceTokenizer) -> bool:
    is_doubtful = tokens.is_cut or tokenizer.unknown_id in tokens.ids
    return not is_doubtful or all(map(tokenizer.can_read, piece.texts))


def _halve(piece: Piece, tokenizers: Sequence[SequenceTokenizer]) -> list[Piece]:
    pieces = []
    for half in piece.halves():
        is_cut = any(tokenizer([half.texts])[0].is_cut for tokenizer in tokenizers)
        pieces += _halve(half, tokenizers) if is_cut else [half]
    return pieces
