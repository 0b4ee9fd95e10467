"""Join several texts into one sequence of tokens, the way that a backbone joins a pair."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from qe_rank.errors import UserError

Texts = tuple[str, ...]  # what a model reads of one segment, the source first

UNKNOWN_LETTERS = 0.2  # a text with a larger share of them is in a script that the backbone cannot read
LONGEST_WORD = 1000  # WordPiece gives up at 100 characters, and Thai or Khmer go on longer with no space
DEFAULT_LIMIT = 512  # for backbones with relative positions, which state none
OFFSET_POSITIONS = ("roberta", "xlm-roberta", "xlm-roberta-xl", "camembert", "mpnet", "longformer")
RECENT_TOKENS = 2_000_000  # kept, at 12 bytes each, so that later steps and epochs do not tokenise again


class Tokens(NamedTuple):
    """One sequence.

    Args:
        ids: Its tokens, special ones included.
        segment_ids: 0 for the first text, and 1 for the rest.
        places: Where each text's tokens are in `ids`.
        offsets: For each text, the start and end in it of each of those tokens: [tokens, 2]. None if the
            tokenizer cannot tell.
        is_cut: Whether any text was too long, and lost its end.
    """

    ids: list[int]
    segment_ids: list[int]
    places: list[range]
    offsets: list[np.ndarray] | None
    is_cut: bool


class SequenceTokenizer:
    """Learns how a tokenizer joins two texts, and repeats its separator for more.

    Args:
        tokenizer: The backbone's, from transformers.
        config: The backbone's, which says how many tokens it can read.
        max_length: A lower limit than that.
        read_source: False blanks the first text, as a control.
    """

    def __init__(self, tokenizer: Any, config: Any, max_length: int | None, read_source: bool = True) -> None:
        self.pretrained, self.read_source = tokenizer, read_source
        self.has_offsets = hasattr(tokenizer, "backend_tokenizer")
        if self.has_offsets and hasattr(tokenizer.backend_tokenizer.model, "max_input_chars_per_word"):
            tokenizer.backend_tokenizer.model.max_input_chars_per_word = LONGEST_WORD
        self.max_length = _length_limit(tokenizer, config, max_length)
        self.unknown_id, self.padding_id = tokenizer.unk_token_id, tokenizer.pad_token_id or 0

        pair = tokenizer("a", "a", return_special_tokens_mask=True, return_token_type_ids=True)
        text = [place for place, special in enumerate(pair.special_tokens_mask) if not special]
        first, second = text[: len(text) // 2], text[len(text) // 2 :]
        self.prefix = pair.input_ids[: first[0]]
        self.separator = pair.input_ids[first[-1] + 1 : second[0]]
        self.suffix = pair.input_ids[second[-1] + 1 :]
        self.last_segment = max(1, pair.token_type_ids[-1])  # XLNet's summary token has a segment to itself
        self._recent: dict[str, np.ndarray] = {}
        self._recent_tokens = 0

    def __call__(self, rows: Sequence[Texts]) -> list[Tokens]:
        """Return one sequence for each row. Where a row is too long, its longest texts are cut."""
        rows = self.visible(rows)
        tokenized = self._tokenize([text for row in rows for text in row])
        return [self._join([tokenized[text] for text in row]) for row in rows]

    def visible(self, rows: Sequence[Texts]) -> Sequence[Texts]:
        """Return the rows as the model is allowed to see them."""
        return rows if self.read_source else [("", *row[1:]) for row in rows]

    def can_read(self, text: str) -> bool:
        """Return whether the vocabulary can spell most of the text's letters."""
        ids = self._tokenize([text])[text][:, 0]
        known = self.pretrained.decode(ids[ids != self.unknown_id].tolist())
        return sum(map(str.isalpha, known)) >= (1 - UNKNOWN_LETTERS) * sum(map(str.isalpha, text))

    def _tokenize(self, texts: list[str]) -> dict[str, np.ndarray]:
        """Return a row for each token of each text: its id and, where they are known, its start and end."""
        if self._recent_tokens > RECENT_TOKENS:
            self._recent, self._recent_tokens = {}, 0
        recent = self._recent  # another thread may replace it meanwhile
        if new := [text for text in dict.fromkeys(texts) if text not in recent]:
            encoded = self.pretrained(
                new, add_special_tokens=False, return_offsets_mapping=self.has_offsets, verbose=False
            )
            for index, (text, ids) in enumerate(zip(new, encoded.input_ids, strict=True)):
                table = np.zeros((len(ids), 3), np.int32)
                table[:, 0] = ids
                if self.has_offsets and ids:
                    table[:, 1:] = encoded.offset_mapping[index]
                recent[text] = table
                self._recent_tokens += len(ids) + 20  # the text and the array cost about as much as 20
        return {text: recent[text] for text in texts}

    def _join(self, texts: list[np.ndarray]) -> Tokens:
        room = self.max_length - len(self.prefix) - len(self.separator) * (len(texts) - 1) - len(self.suffix)
        keep = longest_kept([len(text) for text in texts], room)
        ids, places = list(self.prefix), []
        for number, text in enumerate(texts):
            ids += self.separator if number else []
            places.append(range(len(ids), len(ids) + len(text[:keep])))
            ids += text[:keep, 0].tolist()
        ids += self.suffix
        segment_ids = [0] * len(ids)
        if len(texts) > 1:
            segment_ids[places[1].start :] = [1] * (len(ids) - places[1].start)
            segment_ids[-1] = self.last_segment
        offsets = [text[:keep, 1:] for text in texts] if self.has_offsets else None
        return Tokens(ids, segment_ids, places, offsets, is_cut=any(len(text) > keep for text in texts))


def longest_kept(lengths: list[int], room: int) -> int:
    """Return the largest cap on each text at which all of them fit, so that the longest give way first."""
    for shorter, length in enumerate(sorted(lengths)):
        if length > (share := room // (len(lengths) - shorter)):
            return share
        room -= length
    return max(lengths)


def _length_limit(tokenizer: Any, config: Any, max_length: int | None) -> int:
    positions = getattr(config, "max_position_embeddings", -1)
    if config.model_type in OFFSET_POSITIONS:
        positions -= 2
    limit = min(tokenizer.model_max_length, positions if positions > 0 else max_length or DEFAULT_LIMIT)
    if max_length and max_length > limit:
        raise UserError(f"backbone.max_length is {max_length}, but this backbone reads {limit} at most.")
    return max_length or limit
