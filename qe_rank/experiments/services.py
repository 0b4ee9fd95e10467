"""Build the objects behind `score`, `rerank` and `translate`, alike for the command line and for Python."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from qe_rank.errors import UserError
from qe_rank.experiments.components import build_checks, build_metrics
from qe_rank.experiments.composing import compose_config
from qe_rank.experiments.config import Config
from qe_rank.generation.defaults import default_translator
from qe_rank.generation.protecting import ProtectedTranslator
from qe_rank.inference.assessor import Assessor
from qe_rank.inference.model_store import shared_scorers
from qe_rank.inference.reranker import Reranker
from qe_rank.inference.signature import Signature
from qe_rank.inference.translation import TranslationPipeline
from qe_rank.models.ensemble import Model, by_role
from qe_rank.models.roles import Role
from qe_rank.models.scorer import Scorer
from qe_rank.ranking.resources import Resources
from qe_rank.ranking.selector import Selector
from qe_rank.ranking.stages import Stages
from qe_rank.storage.fingerprints import fingerprint
from qe_rank.text.languages import language

ModelSource = str | Path | Scorer  # a model, or where it is saved


class ServiceBuilder:
    """Composes the config and loads the models that the three jobs share.

    Args:
        models: Trained models, beside any that the override `model=` names.
        overrides: Hydra's, as on the command line.
    """

    def __init__(self, models: Sequence[ModelSource], overrides: Sequence[str]) -> None:
        self.overrides = ("paraphraser=flan-t5-base", *overrides)
        # The default selector depends on the job, so its keys wait until that is known.
        self.config = compose_config(_without(self.overrides, "selector"))
        self.device = self.config.build("hardware").device
        self.config.factory("head")  # imports it, in case it is a user's head that a saved model needs
        self.checks = build_checks(self.config)
        self.models = by_role(
            [scorer for source in (*self.config.models, *models) for scorer in self._load(source)]
        )

    def assessor(self, reference_language: str | None = None) -> Assessor:
        """Return what `score` runs. With a `reference_language`, it also has the config's metrics."""
        if self.models.keys() - {"estimator"}:
            raise UserError("A ranker only orders candidates. `rerank` and `translate` can use it.")
        metrics = []
        if reference_language:
            metrics = build_metrics(self.config, target=str(language(reference_language)), device=self.device)
        settings = {
            metric.label: ",".join(
                f"{key}={value}" for key, value in metric.settings.items() if key != "metric"
            )
            for metric in metrics
        }
        models = self._with_estimator()
        return Assessor(models["estimator"], metrics, self.checks, self._signature(settings, models))

    def reranker(self) -> Reranker:
        """Return what `rerank` runs."""
        return Reranker(*self._selection("estimator", None))

    def translation_pipeline(self, source: str, target: str) -> TranslationPipeline:
        """Return what `translate` runs, between two languages."""
        stages = self._stages(source, target)
        for code in source, target:
            # A language's name for itself shows its script. NLLB's own codes, such as npi_Deva, parse too.
            name = language(code).autonym().partition(" (")[0].lower()
            if (stages.translator.unknown_share([letter for letter in name if letter.isalpha()]) or 0) > 0.5:
                raise UserError(
                    f"This translator's vocabulary lacks the script of {code}. Try translator=nllb."
                )
        default = "sample_consensus" if stages.translator.can_sample else "paraphrase_vote"
        return TranslationPipeline(*self._selection(default, stages, (source, target)))

    def _stages(self, source: str, target: str) -> Stages:
        default = default_translator(source, target)
        config = compose_config((f"translator={default}", *_without(self.overrides, "selector")))
        context = {"source": source, "target": target, "device": self.device}
        try:
            translator = config.build("translator", avoid_unknown=True, **context)
        except UserError as error:
            if any(word.startswith(("translator=", "translator.name=")) for word in self.overrides):
                raise
            raise UserError(
                f"The default translator from {source} to {target} is not available. Choose another, such as "
                f"translator=nllb, llm, endpoint or command. {error}"
            ) from error
        paraphraser = partial(config.build, "paraphraser", **context)
        return Stages(paraphraser, ProtectedTranslator(translator), skip_failures=True)

    def _selection(
        self, untrained: str, stages: Stages | None, languages: tuple[str | None, str | None] = (None, None)
    ) -> tuple[Selector, Resources, Signature]:
        """`untrained` is the default selector for when there is no ranker."""
        default = "margin" if self.models.keys() - {"estimator"} else untrained
        config: Config = compose_config((f"selector={default}", *self.overrides))
        selector: Selector = config.build("selector")
        models = self._with_estimator() if selector.uses_estimator else self.models
        settings = {"translator": fingerprint(stages.translator.settings)[:8]} if stages else {}
        settings["selector"] = fingerprint([config.selector, config.paraphraser])[:8]
        resources = Resources(models, stages, self.device, checks=self.checks, languages=languages)
        return selector, resources, self._signature(settings, models)

    def _load(self, source: ModelSource) -> list[Scorer]:
        if isinstance(source, Scorer):
            return [source]
        return shared_scorers(source, precision=self.config.backbone["precision"], device=self.device)

    def _with_estimator(self) -> Mapping[Role, Model]:
        return self.models if "estimator" in self.models else self.models | by_role(self._load("shipped"))

    def _signature(self, settings: Mapping[str, str], models: Mapping[Role, Model]) -> Signature:
        return Signature({"checks": fingerprint(self.config.checks)[:8], **settings}, list(models.values()))


def _without(overrides: Sequence[str], key: str) -> list[str]:
    return [override for override in overrides if not _sets(override, key)]


def _sets(override: str, key: str) -> bool:
    return override.lstrip("+~").startswith((f"{key}=", f"{key}."))
