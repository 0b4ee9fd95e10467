"""An estimator's head with one linear expert for each language pair, and a network that catches failures."""

import torch
from pydantic import PositiveFloat, PositiveInt
from torch import Tensor, nn
from torch.nn import functional as F

from qe_rank.models.alignment import AlignmentHead
from qe_rank.models.heads import MADE_UP, Dropout

NUMBER_FREEDOM = 25  # the few statistics are shrunk this many times less than the many pooled states
TEMPERATURE = 10  # of the choice among experts
STEEPNESS = 20  # of the soft limits at 0 and 1


class ExpertHead(AlignmentHead):
    """Ridge regressions, solved before training: one for all pairs, then each pair's own on what is left.

    The texts themselves choose the expert, and an unseen pair gets a blend. Training then fits only the
    alignment head's network, which can lower a score and never raise it. `ridge` is the regressions' penalty.
    """

    sample_size = 60_000
    expert_weights: Tensor
    expert_biases: Tensor
    choice_weights: Tensor
    choice_biases: Tensor
    script_logits: Tensor  # [Latin or not, experts]

    def __init__(
        self,
        input_size: int,
        experts: PositiveInt,
        ridge: PositiveFloat,
        size: PositiveInt,
        vector_scale: PositiveFloat,
        dropout: Dropout,
        alignment: bool,
        log_probabilities: bool,
        scripts: bool = False,
        *,
        backbones: int = 1,
    ) -> None:
        settings = size, vector_scale, dropout, alignment, log_probabilities, scripts
        super().__init__(input_size, *settings, backbones=backbones)
        self.ridge, self.means = ridge, slice(2 * input_size)  # the even means show the languages
        self.register_buffer("expert_weights", torch.zeros(experts, len(self.centre)))
        self.register_buffer("expert_biases", torch.zeros(experts))
        self.register_buffer("choice_weights", torch.zeros(experts, 2 * input_size))
        self.register_buffer("choice_biases", torch.full((experts,), -1e9))  # unfitted, none is chosen
        self.register_buffer("script_logits", torch.zeros(2, experts), persistent=scripts)
        nn.init.constant_(self.output.bias, 3)
        self.output.weight.data *= 0.1

    def adapt(self, features: Tensor, labels: Tensor, groups: Tensor) -> None:
        super().adapt(features, labels, groups)
        found, counts = groups[groups != MADE_UP].unique(return_counts=True)
        largest = found[counts.argsort(descending=True, stable=True)][: len(self.expert_biases)]
        centres, grams, moments, spreads = [], [], [], []
        for expert, group in enumerate(largest):
            if self.scripts:  # or a Chinese text that is full of names would look German
                seen = 1 + features[groups == group, -1].long().bincount(minlength=2)
                self.script_logits[:, expert] = (seen / seen.sum()).log()
            rows, targets = self.standardise(features[groups == group]), labels[groups == group]
            centres.append(rows.mean(0))
            rows -= centres[-1]
            spreads.append(torch.std_mean(targets, correction=0))
            grams.append(rows.T @ rows)
            moments.append(rows.T @ (targets - spreads[-1][1]) / spreads[-1][0].clamp(min=1e-6))

        penalty = torch.full_like(self.centre, self.ridge)
        penalty[self.vector_size :] /= NUMBER_FREEDOM
        all_grams = sum(grams, torch.zeros_like(grams[0]))
        shared = _solve(all_grams, 2.5 * penalty, torch.stack(moments).sum(0))
        within = all_grams[self.means, self.means] / counts.sum()
        for expert, (centre, gram, moment, (spread, mean)) in enumerate(
            zip(centres, grams, moments, spreads, strict=True)
        ):
            self.expert_weights[expert] = weights = spread * (
                shared + _solve(gram, penalty, moment - gram @ shared)
            )
            self.expert_biases[expert] = mean - centre @ weights
            # A linear discriminant chooses among them.
            direction = _solve(within, torch.ones_like(within[0]), centre[self.means])
            self.choice_weights[expert] = direction / TEMPERATURE
            self.choice_biases[expert] = -centre[self.means] @ direction / 2 / TEMPERATURE

    def forward(self, features: Tensor) -> Tensor:
        standard = self.standardise(features)
        with torch.autocast(features.device.type, enabled=False):
            choice = F.linear(standard[:, self.means], self.choice_weights, self.choice_biases)
            if self.scripts:
                choice = choice + self.script_logits[features[:, -1].long()]
            quality = (choice.softmax(1) * F.linear(standard, self.expert_weights, self.expert_biases)).sum(1)
        quality = F.softplus(quality, STEEPNESS) - F.softplus(quality - 1, STEEPNESS)
        return (quality * super().forward(features).float().sigmoid()).logit(1e-7)


def _solve(gram: Tensor, penalty: Tensor, moment: Tensor) -> Tensor:
    return torch.cholesky_solve(moment[:, None], torch.linalg.cholesky(gram + penalty.diag()))[:, 0]
