"""What `score`, `rerank` and `translate` need, made alike for the command line and for Python."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib import metadata

from qe_rank.errors import UserError
from qe_rank.experiments.components import Source, build_judges, build_metrics, build_stages
from qe_rank.experiments.composing import compose_settings
from qe_rank.experiments.settings import Settings
from qe_rank.generation.prompts import language
from qe_rank.inference.comparison import Comparison
from qe_rank.metrics.surface import language_by_script
from qe_rank.models.ensemble import members
from qe_rank.models.saving import fingerprint_scorer
from qe_rank.ranking import pipeline
from qe_rank.ranking.choices import Choice, Strategy
from qe_rank.ranking.rankers import Rankers
from qe_rank.storage.fingerprints import fingerprint


class Tools:
    """Each of the three methods makes its job, and leaves in `signature` all that decides its results."""

    def __init__(self, models: Sequence[Source], overrides: Sequence[str]) -> None:
        self.overrides = ["paraphraser=flan-t5-base", *overrides]
        # The selector is chosen later, so its keys wait too.
        self.settings = compose_settings([own for own in self.overrides if not _sets(own, "selector")])
        self.device = self.settings.build("hardware").device
        self.judges = build_judges(self.settings, self.device, cache=False, more=models)
        self._signed = {
            "qe_rank": metadata.version("qe_rank"),
            "precision": self.settings.backbone["precision"],
        }

    @property
    def signature(self) -> str:
        parts = list(self._signed.items())
        for scorer in (scorer for model in self.judges.loaded() for scorer in members(model)):
            files = scorer.backbone.files
            parts += [(scorer.role, fingerprint_scorer(scorer)[:8]), (files.name, files.revision[:8])]
        return "|".join(f"{key}:{value}" for key, value in parts)

    def comparison(self, references: Sequence[str] | None, target: str | None) -> Comparison:
        """`references` may be the first few. Without a `target`, their script tells BLEU what a word is."""
        if self.judges.models.keys() - {"estimator"}:
            raise UserError("A ranker only orders candidates. `rerank` and `translate` can use it.")
        metrics = []
        if references is not None:
            target = str(language(target)) if target else language_by_script(references)
            metrics = build_metrics(self.settings, target=target, device=self.device)
        for metric in metrics:
            self._signed[metric.label] = ",".join(
                f"{k}={v}" for k, v in metric.settings.items() if k != "metric"
            )
        return Comparison(self.judges.estimator, metrics)

    def reranker(self) -> Callable[[Sequence[str], Sequence[Sequence[str]]], list[Choice]]:
        return partial(pipeline.rerank, strategy=self._strategy("estimator"), judges=self.judges)

    def translator(self, source: str, target: str) -> Callable[[Sequence[str]], list[Choice]]:
        stages = build_stages(self.settings, source=source, target=target, device=self.device)
        for code in source, target:
            # A language's name for itself shows its script. NLLB's own codes, such as npi_Deva, parse too.
            name = language(code).autonym().partition(" (")[0].lower()
            if (stages.translator.unknown_share([letter for letter in name if letter.isalpha()]) or 0) > 0.5:
                raise UserError(
                    f"This translator's vocabulary lacks the script of {code}. Try translator=nllb."
                )
        self._signed["translator"] = fingerprint(stages.translator.settings)[:8]
        strategy = self._strategy("sample_consensus" if stages.translator.can_sample else "paraphrase_vote")
        return partial(pipeline.translate, strategy=strategy, stages=stages, judges=self.judges)

    def _strategy(self, untrained: str) -> Strategy:
        default = "margin" if self.judges.models.keys() - {"estimator"} else untrained
        settings: Settings = compose_settings([f"selector={default}", *self.overrides])
        self._signed["selector"] = fingerprint([settings.selector, settings.paraphraser])[:8]
        selector = settings.build("selector")
        return selector if isinstance(selector, Strategy) else Rankers(selector=selector)


def _sets(override: str, key: str) -> bool:
    return override.lstrip("+~").startswith((f"{key}=", f"{key}."))
