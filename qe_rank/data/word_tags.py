"""WMT's word-level labels: OK or BAD for each token of a tokenised text."""

from typing import TypedDict

from qe_rank.data.spans import locate_tokens
from qe_rank.errors import UserError

END_TOKEN = "<EOS>"  # WMT22 tags it BAD where words are missing at the end


class Word(TypedDict):
    """An entry in the column `words`: a token's characters in the stored text, and its tag."""

    start: int
    end: int
    bad: bool


def is_bad(tag: str, where: str) -> bool:
    if tag not in ("OK", "BAD"):
        raise UserError(f"{where}: the tag {tag!r} is neither OK nor BAD.")
    return tag == "BAD"


def tagged_words(text: str, tokenised: str, tags: str, where: str) -> list[Word]:
    """Each token's place in `text`, and its tag. Tags for the gaps between tokens are left out."""
    tokens, labels = tokenised.split(), tags.split()
    if len(labels) == 2 * len(tokens) + 1:
        labels = labels[1::2]
    if len(labels) != len(tokens):
        raise UserError(f"{where}: {len(tokens)} tokens, but {len(labels)} tags.")
    if tokens[-1:] == [END_TOKEN]:
        ranges = [*locate_tokens(tokens[:-1], text), (len(text), len(text))]
    else:
        ranges = locate_tokens(tokens, text)
    return [
        {"start": start, "end": end, "bad": is_bad(tag, where)}
        for (start, end), tag in zip(ranges, labels, strict=True)
    ]
