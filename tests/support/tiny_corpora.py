"""The embedded sample, dressed as the published corpora's own files."""

import random
from pathlib import Path
from xml.sax.saxutils import escape

from qe_rank.data.corpus import Limit
from qe_rank.data.mlqe import CHECKSUMS
from qe_rank.data.sample import GradedSample, ParallelSample
from tests.support.tiny_releases import build_releases, write_files, write_post_editing

MLQE_HEADER = "index\toriginal\ttranslation\tscores\tmean\tz_scores\tz_mean\tmodel_scores"


class MarkedSample(GradedSample):
    """The graded sample, as if the first word of each failing translation had been marked."""

    def read(self, split):
        columns = super().read(split)
        spans = [
            [{"side": "translation", "start": 0, "end": len(text.partition(" ")[0]), "severity": "major"}]
            for text in columns["translation"]
        ]
        failing = [label < 70 for label in columns["label"]]
        return columns | {"spans": [marks * fails for marks, fails in zip(spans, failing, strict=True)]}


def write_archive(path, lines, log_probabilities=()):
    files = {"table.df.short.tsv": lines, "word-probas/word_probas.set.pair": log_probabilities}
    write_files(Path(path), {f"folder/{name}": files[name] for name in filter(files.get, files)})


def write_xml(path, texts):
    """Two talks, whose segment ids both start at 1."""
    talks = [
        "".join(f'<seg id="{number}">  {escape(text)}  </seg>\n' for number, text in enumerate(talk, 1))
        for talk in (texts[:1], texts[1:])
    ]
    body = "".join(f"<doc>\n<title>A talk</title>\n{talk}</doc>\n" for talk in talks)
    path.write_text(f'<?xml version="1.0" encoding="UTF-8"?>\n<mteval>\n{body}</mteval>\n', encoding="utf-8")


def build_corpora(root):
    (root / "mlqe").mkdir(parents=True)
    graded = GradedSample(Limit()).load("train").to_list()
    for name in CHECKSUMS:
        rng = random.Random(name)
        chosen = rng.sample(graded, 12)
        rows = [
            f"{r['row']}\t{r['source']}\t{r['translation']}\t[]\t{r['label']}\t[]\t"
            f"{r['label'] / 30 + rng.random()}\t{-rng.random()}"
            for r in chosen
        ]
        write_post_editing(root / "mlqe" / "post-editing" / name, chosen)
        write_archive(root / "mlqe" / name, [MLQE_HEADER, *rows], [f"{-rng.random()} -0.5 -1" for _ in rows])

    build_releases(root)

    parallel = ParallelSample("en", "de", Limit()).load("train")
    for target in ("de", "nl"):
        folder = root / "iwslt2017" / f"en-{target}"
        folder.mkdir(parents=True)
        for language, texts in {"en": parallel["source"][:], target: parallel["reference"][:]}.items():
            ending = f"en-{target}.{language}"
            lines = ["<url>http://example.org/talk</url>", *texts[:8]]
            (folder / f"train.tags.{ending}").write_text("\n".join(lines), encoding="utf-8")
            for number, name in enumerate(["dev2010", *(f"tst{year}" for year in range(2010, 2016))]):
                write_xml(folder / f"IWSLT17.TED.{name}.{ending}.xml", texts[10 + 2 * number :][:2])
