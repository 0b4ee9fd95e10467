"""Join a row of texts into one sequence, the way its backbone joins a pair."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from qe_rank.errors import UserError
from qe_rank.text.segmentation import halve

Row = tuple[Any, ...]  # texts; an estimator's may end with a tuple of token log-probabilities

UNKNOWN_LETTERS = 0.2  # a text with a larger share of them is in a script that the backbone cannot read
LONGEST_WORD = 1000  # WordPiece gives up at 100 characters, and Thai or Khmer go on longer with no space
DEFAULT_LIMIT = 512  # for backbones with relative positions, which state none
OFFSET_POSITIONS = ("roberta", "xlm-roberta", "xlm-roberta-xl", "camembert", "mpnet", "longformer")


class Tokens(NamedTuple):
    ids: list[int]
    second: int  # where the second text starts
    last: int  # and the last, which may be the same
    cut: bool


class RowTokenizer:
    """Tokenizers know how to join two texts. This learns that pattern and repeats its separator for more."""

    def __init__(self, tokenizer: Any, config: Any, max_length: int | None, read_source: bool = True) -> None:
        self.tokenizer, self.read_source = tokenizer, read_source
        model = getattr(getattr(tokenizer, "backend_tokenizer", None), "model", None)
        if hasattr(model, "max_input_chars_per_word"):
            model.max_input_chars_per_word = LONGEST_WORD  # type: ignore[union-attr]
        positions = getattr(config, "max_position_embeddings", -1)
        if config.model_type in OFFSET_POSITIONS:
            positions -= 2
        limit = min(tokenizer.model_max_length, positions if positions > 0 else max_length or DEFAULT_LIMIT)
        if max_length and max_length > limit:
            raise UserError(f"backbone.max_length is {max_length}, but this backbone reads {limit} at most.")
        self.max_length = max_length or limit

        pair = tokenizer("a", "a", return_special_tokens_mask=True, return_token_type_ids=True)
        text = [place for place, special in enumerate(pair.special_tokens_mask) if not special]
        first, second = text[: len(text) // 2], text[len(text) // 2 :]
        self.prefix = pair.input_ids[: first[0]]
        self.separator = pair.input_ids[first[-1] + 1 : second[0]]
        self.suffix = pair.input_ids[second[-1] + 1 :]
        self.last_segment = max(1, pair.token_type_ids[-1])  # XLNet's summary token has a segment to itself

    def __call__(self, rows: Sequence[Row]) -> list[Tokens]:
        rows = self.seen(rows)
        texts = list(dict.fromkeys(text for row in rows for text in row))
        encoded = self.tokenizer(texts, add_special_tokens=False, verbose=False).input_ids if texts else []
        ids = dict(zip(texts, encoded, strict=True))
        return [self._join([ids[text] for text in row]) for row in rows]

    def seen(self, rows: Sequence[Row]) -> Sequence[Row]:
        return rows if self.read_source else [("", *row[1:]) for row in rows]

    def pieces(self, rows: Sequence[Row]) -> list[list[Row]]:
        """Each row, halved until none of it would be cut. One that cannot be read has no pieces."""
        found = []
        for row, tokens in zip(rows, self(rows), strict=True):
            doubtful = tokens.cut or self.tokenizer.unk_token_id in tokens.ids
            found.append([] if doubtful and not all(map(self._can_read, row)) else self._halved(row, tokens))
        return found

    def halved(self, rows: Sequence[Row]) -> list[Row]:
        """All the rows' pieces, readable or not."""
        return [piece for own in zip(rows, self(rows), strict=True) for piece in self._halved(*own)]

    def _halved(self, row: Row, tokens: Tokens) -> list[Row]:
        return self.halved(halve(row)) if tokens.cut else [row]

    def _can_read(self, text: str) -> bool:
        ids = self.tokenizer(text, add_special_tokens=False, verbose=False).input_ids
        known = self.tokenizer.decode([own for own in ids if own != self.tokenizer.unk_token_id])
        return sum(map(str.isalpha, known)) >= (1 - UNKNOWN_LETTERS) * sum(map(str.isalpha, text))

    def segment_ids(self, tokens: Tokens) -> list[int]:
        last = self.last_segment if tokens.last >= tokens.second else 0  # one text alone is all segment 0
        return [int(place >= tokens.second) for place in range(len(tokens.ids) - 1)] + [last]

    def spans(self, tokens: Tokens) -> tuple[int, int, int, int]:
        """Where the first text starts and ends, and where the last does."""
        ends = tokens.second - len(self.separator), len(tokens.ids) - len(self.suffix)
        return len(self.prefix), ends[0], tokens.last, ends[1]

    def _join(self, texts: list[list[int]]) -> Tokens:
        room = self.max_length - len(self.prefix) - len(self.separator) * (len(texts) - 1) - len(self.suffix)
        keep = longest_kept([len(text) for text in texts], room)
        ids = self.prefix + texts[0][:keep]
        second = len(ids) + len(self.separator)
        for text in texts[1:]:
            ids += self.separator + text[:keep]
        last = len(ids) - len(texts[-1][:keep])
        return Tokens(ids + self.suffix, second, last, cut=any(len(text) > keep for text in texts))


def texts_of(row: Row) -> Row:
    """A row less the log-probabilities that may end it."""
    return row if isinstance(row[-1], str) else row[:-1]


def longest_kept(lengths: list[int], room: int) -> int:
    """The largest cap on each text at which all of them fit, so that the longest give way first."""
    for shorter, length in enumerate(sorted(lengths)):
        if length > (share := room // (len(lengths) - shorter)):
            return share
        room -= length
    return max(lengths)
