"""Start a word-level head from the experts of a saved estimator."""

from functools import partial
from pathlib import Path

from qe_rank.errors import UserError
from qe_rank.models.backbone import Backbone
from qe_rank.models.experts import ExpertHead
from qe_rank.models.heads import Head
from qe_rank.models.roles import Role
from qe_rank.models.saving import load_scorer, model_folders
from qe_rank.models.scorer import Scorer
from qe_rank.models.word_head import WordHead


def scorer_over_experts(role: Role, backbone: Backbone, head: partial[Head], name: str | Path) -> Scorer:
    """Return a new scorer whose head holds the experts that the saved model `name` has or holds."""
    if head.func is not WordHead:
        raise UserError("Only head=words builds on experts. Set estimator.experts_from=null.")
    lender = load_scorer(model_folders(name)[0])
    experts, settings = lender.head, lender.head_settings
    if isinstance(experts, WordHead) and experts.experts:
        experts, settings = experts.experts, settings["experts"]
    if (
        not isinstance(experts, ExpertHead)
        or experts.log_probabilities
        or experts.scripts
        or lender.second_backbone
    ):
        raise UserError(f"estimator.experts_from needs a model like experiment=qe_mlqe's, and {name} is not.")
    theirs = lender.backbone
    same_states = (backbone.files.revision, backbone.layers) == (theirs.files.revision, theirs.layers)
    if not same_states or not backbone.frozen or backbone.tuned_layers or theirs.tuned_layers:
        raise UserError(
            f"The experts of {name} read layer {theirs.layers} of {theirs.files.name}, frozen. "
            "For another backbone, set estimator.experts_from=null."
        )
    scorer = Scorer(role, backbone, partial(head, experts=dict(settings)))
    scorer.head.get_submodule("experts").load_state_dict(experts.state_dict())
    return scorer
