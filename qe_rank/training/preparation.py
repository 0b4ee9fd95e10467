"""What a scorer needs done with its data before the first step."""

import torch
from more_itertools import chunked

from qe_rank.models.heads import PooledHead
from qe_rank.models.scorer import BLOCK, Scorer
from qe_rank.models.word_head import WordHead
from qe_rank.storage.files import cache_root, require_space
from qe_rank.training.examples import Examples


def encode_ahead(scorer: Scorer, train: Examples, dev: Examples) -> None:
    """Warn of text that the backbone cannot read, and fill its cache if it has one."""
    tokens = scorer.coverage(train.numbered_segments(), "the training data").tokens
    if caches := [backbone.state_cache for backbone in scorer.backbones if backbone.state_cache]:
        needed = sum(states.bytes_per_token * tokens - states.cache.size() for states in caches)
        require_space(cache_root(), needed, "The frozen backbone's states (backbone.cache)")
        for examples in train, dev:
            for block in chunked((segment for _, segment in examples.numbered_segments()), BLOCK):
                scorer.fill_cache(block)


@torch.no_grad()
def adapt_head(scorer: Scorer, train: Examples) -> None:
    """Show a new head a sample of what it will read, from which it sets the scale of that."""
    if isinstance(head := scorer.head, WordHead):
        rows = scorer.texts([example.segment for example in train.sample(head.sample_size)])
        head.adapt(torch.cat([batch.states[batch.mask] for batch in scorer.eval().backbone(rows)]))
    elif isinstance(head, PooledHead):
        sample = train.sample(head.sample_size)
        features = scorer.eval().features(head, [example.segment for example in sample])
        labels = features.new_tensor([example.label.score for example in sample]) / 100
        groups = torch.tensor([example.label.group for example in sample], device=features.device)
        head.adapt(features, labels, groups)
