"""Join a row of texts into one sequence, the way its backbone joins a pair."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from qe_rank.errors import UserError

Row = tuple[str, ...]

DEFAULT_LIMIT = 512  # for backbones with relative positions, which state none
OFFSET_POSITIONS = ("roberta", "xlm-roberta", "xlm-roberta-xl", "camembert", "mpnet", "longformer")


class Tokens(NamedTuple):
    ids: list[int]
    second: int  # where the second text starts
    cut: bool


class RowTokenizer:
    """Tokenizers know how to join two texts. This learns that pattern and repeats its separator for more."""

    def __init__(self, tokenizer: Any, config: Any, max_length: int | None) -> None:
        self.tokenizer = tokenizer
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
        texts = list(dict.fromkeys(text for row in rows for text in row))
        encoded = self.tokenizer(texts, add_special_tokens=False, verbose=False).input_ids if texts else []
        ids = dict(zip(texts, encoded, strict=True))
        return [self._join([ids[text] for text in row]) for row in rows]

    def segment_ids(self, tokens: Tokens) -> list[int]:
        return [int(place >= tokens.second) for place in range(len(tokens.ids) - 1)] + [self.last_segment]

    def _join(self, texts: list[list[int]]) -> Tokens:
        room = self.max_length - len(self.prefix) - len(self.separator) * (len(texts) - 1) - len(self.suffix)
        keep = longest_kept([len(text) for text in texts], room)
        ids = self.prefix + texts[0][:keep]
        second = len(ids) + len(self.separator)
        for text in texts[1:]:
            ids += self.separator + text[:keep]
        return Tokens(ids + self.suffix, second, cut=any(len(text) > keep for text in texts))


def longest_kept(lengths: list[int], room: int) -> int:
    """The largest cap on each text at which all of them fit, so that the longest give way first."""
    for shorter, length in enumerate(sorted(lengths)):
        if length > (share := room // (len(lengths) - shorter)):
            return share
        room -= length
    return max(lengths)
