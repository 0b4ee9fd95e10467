import os

import pytest

from qe_rank.data.corpus import Limit
from qe_rank.data.iwslt import Iwslt
from qe_rank.data.sample import ParallelSample


@pytest.fixture
def sentences():
    """Loads the quick count, or with FULL=1 the full one. With QE_RANK_DATA, they are IWSLT's."""

    def load(quick, full):
        count = full if os.environ.get("FULL") else quick
        if os.environ.get("QE_RANK_DATA"):
            return Iwslt("en", "de", Limit(dev=count)).load("dev").to_list()
        return ParallelSample("en", "de", Limit(train=count)).load("train").to_list()

    return load
