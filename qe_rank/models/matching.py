"""How well each token is matched in the other text: what a word-level head is told beside the states."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from qe_rank.models.backbone import EncodedBatch

SHARPNESS = 20  # of the soft alignment, per unit of cosine
FEATURES = 16
FAR = -1e4  # added to a logit, it leaves no probability, and is finite in half precision


class Matches(NamedTuple):
    """The tokens of a batch, compared with each other.

    Args:
        source: [rows, length], True for the source's tokens.
        translation: The same for the translation's.
        cosines: [rows, length, length], between any two tokens.
        across: [rows, length, length], True where two tokens are in different texts.
        within: The same where they are in one text.
        alignment: [rows, length, length], each token's weights over those of the other text.
        features: [rows, length, FEATURES], each about as large as a standardised state.
    """

    source: Tensor
    translation: Tensor
    cosines: Tensor
    across: Tensor
    within: Tensor
    alignment: Tensor
    features: Tensor


@torch.no_grad()
def match_tokens(batch: EncodedBatch, states: Tensor) -> Matches:
    """Align a batch's tokens by the cosines of `states`, as SimAlign does (Jalili Sabet et al., 2020)."""
    source, translation = batch.text_mask(0), batch.text_mask(-1)
    across = source[:, :, None] & translation[:, None]
    across = across | across.mT
    within = (source[:, :, None] & source[:, None]) | (translation[:, :, None] & translation[:, None])
    directions = F.normalize(states, dim=-1)
    cosines = (directions @ directions.mT).float()
    alignment = (SHARPNESS * cosines).masked_fill(~across, FAR).softmax(2) * across
    best, partner = cosines.masked_fill(~across, 0).max(2)

    length = states.shape[1]
    places = torch.arange(length, device=states.device)
    ids = torch.tensor([tokens.ids + [-1] * (length - len(tokens.ids)) for tokens in batch.tokens]).to(places)
    same_token, others = ids[:, :, None] == ids[:, None], within & (places[:, None] != places)
    counts = within.sum(2).clamp(min=1)
    mean_best = (within * best[:, None]).sum(2) / counts
    jump = (partner - partner.roll(1, 1)).float()
    features = [
        5 * (best - 0.5),
        5 * (best - mean_best),
        5 * (mean_best - 0.5),
        8 * (best.gather(1, partner) - best),  # how much more its partner prefers another token
        partner.gather(1, partner) == places,
        2 * alignment.sum(1).log1p(),  # how much of the other text aligns to it
        2 * alignment.amax(2),
        (same_token & across).any(2),
        (same_token & others).any(2),
        3 * cosines.masked_fill(~others, 0).amax(2) - 1,  # high where a text repeats itself
        jump.sign() * jump.abs().log1p(),
        counts.log() - 2.5,
        2 * (across.sum(2).log1p() - counts.log1p()),
        source,
        translation,
        _joins_previous(batch, length),
    ]
    stacked = torch.stack([feature.float() for feature in features], 2) * (source | translation)[:, :, None]
    return Matches(source, translation, cosines, across, within, alignment, stacked)


def _joins_previous(batch: EncodedBatch, length: int) -> Tensor:
    """Return [rows, length], True where no space parts a token from the one before."""
    joined = torch.zeros(len(batch.tokens), length, dtype=torch.bool)
    for row, tokens in zip(joined.numpy(), batch.tokens, strict=True):
        for place, offsets in zip(tokens.places, tokens.offsets or (), strict=False):
            row[place.start + 1 : place.stop] = offsets[1:, 0] == offsets[:-1, 1]
    return joined.to(batch.mask.device)
