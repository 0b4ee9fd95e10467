"""Several tables to a split, their scales and their z-scores."""

from pathlib import Path

import pytest

from qe_rank.data.corpus import Limit
from qe_rank.data.table import ColumnNames, TableFiles
from qe_rank.data.user_labels import UserLabels
from qe_rank.errors import UserError
from qe_rank.formats.tables import Dialect


def table(name, cells, header="score"):
    lines = [f"src,mt,{header}", *(f"{name} {place},Ja.,{cell}" for place, cell in enumerate(cells))]
    Path(name).write_text("\n".join(lines))
    return Path(name)


def load(train, dev=None, scale=None):
    files = TableFiles("en", "de", train, dev, None, Limit(), scale, 0, ColumnNames(), Dialect())
    return UserLabels(files).load("train")


def test_several_tables_share_a_split_and_a_scale():
    assert load([table("a.csv", [1, 1]), table("b.csv", [3, 5])])["label"] == [0, 0, 50, 100]
    with pytest.raises(UserError, match="twice"):
        load([Path("a.csv"), Path("./a.csv")])
    with pytest.raises(UserError, match=r"trains and evaluates on b.csv"):
        load([Path("a.csv"), Path("b.csv")], Path("b.csv"))


@pytest.mark.parametrize(
    "train", [[0, -1, -5, -25], [0, -1, -5, -120], [0, 1, 5, 25], [0.1, 0.9, 1, 0.5], [1, 3, 4, 5]]
)
def test_files_on_different_scales_are_refused(train):
    with pytest.raises(UserError, match=r"scales differ.* in train.csv.* in dev.csv"):
        load(table("train.csv", train), table("dev.csv", [100, 85, 54, -175, 90]))


@pytest.mark.parametrize("dev", [[95, 100, 90, 99], [10, 60, 30, 45], [20]])
def test_a_file_of_better_or_worse_translations_is_on_the_same_scale(dev):
    assert load(table("train.csv", [10, 70, 80, 100]), table("dev.csv", dev))["label"] == [10, 70, 80, 100]


def test_z_scores_are_used_with_higher_as_better():
    path = table("a.csv", ["20,-1.5", "5,-2", "80,1"], "score,Z_Score")
    assert load(path)["z"] == [-1.5, -2, 1]
    assert load(path, scale=(100, 0))["z"] == [1.5, 2, -1]
    assert load([path, table("b.csv", [50])])["z"] == [20, 5, 80, 50]
