import shutil
import uuid
from pathlib import Path
from types import SimpleNamespace

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qe_rank.errors import UserError
from qe_rank.runtime.cached import cached_map
from qe_rank.runtime.meter import Meter
from qe_rank.storage.cache import Cache


class Upper:
    def __init__(self, fail_after=None):
        self.seen, self.fail_after = [], fail_after

    def __call__(self, texts):
        if self.fail_after is not None and len(self.seen) >= self.fail_after:
            raise RuntimeError("stopped")
        self.seen += texts
        return [text.upper() for text in texts]


def fetch(compute, items, chunk_size=2, size=None, **settings):
    cache = Cache("upper", settings, pa.string())
    return [value.as_py() for value in cached_map(compute, items, cache, chunk_size=chunk_size, size=size)]


@given(st.lists(st.lists(st.text(max_size=3), max_size=8), max_size=4), st.integers(1, 4), st.booleans())
def test_each_item_is_computed_once_and_returned_in_order(calls, chunk_size, sort):
    upper, settings = Upper(), {"example": uuid.uuid4().hex}
    lasting = Cache("upper", settings, pa.string())
    for items in calls:
        expected = [text.upper() for text in items]
        assert fetch(upper, items, chunk_size, len if sort else None, **settings) == expected
        assert [
            value.as_py() for value in cached_map(upper, items, lasting, chunk_size=chunk_size)
        ] == expected
    assert sorted(upper.seen) == sorted({text for items in calls for text in items})


def test_many_keys_stay_apart():
    items = [f"text {number}" for number in range(3000)]  # some of whose hashes end in a zero byte
    fetch(Upper(), items[::2], 500)
    assert fetch(Upper(), items, 500) == [text.upper() for text in items]


def test_other_settings_do_not_share_values():
    fetch(Upper(), ["a"], revision=1)
    assert fetch(lambda texts: ["other"], ["a"], revision=2) == ["other"]


def test_a_stopped_computation_keeps_its_finished_chunks():
    with pytest.raises(RuntimeError):
        fetch(Upper(fail_after=4), list("abcdef"))
    upper = Upper()
    assert fetch(upper, list("abcdef")) == list("ABCDEF")
    assert upper.seen == ["e", "f"]


def test_a_wrong_number_of_values_is_not_stored():
    with pytest.raises(ValueError, match="same length"):
        fetch(lambda texts: ["one"], ["a", "b"])
    assert fetch(Upper(), ["a", "b"]) == ["A", "B"]


@pytest.mark.parametrize("kept", [0, 100, -3])
def test_a_torn_file_is_computed_again(tmp_path, kept):
    fetch(Upper(), ["a", "b"])
    (file,) = tmp_path.rglob("*.arrow")
    file.write_bytes(file.read_bytes()[:kept])
    assert fetch(Upper(), ["a", "b"]) == ["A", "B"]


@given(st.integers(0, 10_000), st.integers(1, 200), st.sampled_from([0, 255]))
def test_bytes_overwritten_anywhere_in_a_file_give_no_wrong_value(start, count, filler):
    items, settings = [f"text {number}" for number in range(30)], {"example": uuid.uuid4().hex}
    fetch(Upper(), items, 30, **settings)
    (file,) = Cache("upper", settings, pa.string()).folder.glob("*.arrow")
    content = bytearray(file.read_bytes())
    start %= len(content)
    content[start : start + count] = [filler] * len(content[start : start + count])
    file.write_bytes(content)
    assert fetch(Upper(), items, **settings) == [text.upper() for text in items]
    assert fetch(None, items, **settings) == [text.upper() for text in items]  # and it stays mended


def test_clearing_the_cache_under_a_job_gives_no_wrong_value(tmp_path):
    def clear_then_compute(texts):
        shutil.rmtree(tmp_path / "cache", ignore_errors=True)
        return texts

    with pytest.raises(UserError, match="was cleared"):
        fetch(clear_then_compute, list("abcd"))


def test_reading_many_files_holds_none_open():
    before = len(list(Path("/dev/fd").iterdir()))
    values = cached_map(Upper(), list("abcdefgh"), Cache("upper", {}, pa.string()), chunk_size=1)
    assert len(list(Path("/dev/fd").iterdir())) == before
    assert values[-1].as_py() == "H"


def test_work_that_would_not_fit_is_refused_first(monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=3e9))
    upper = Upper()
    with pytest.raises(UserError, match=r"about 4\.0 GB .* has 3\.0 GB free"):
        fetch(upper, ["a", "b"], size=lambda text: 2_000_000_000)
    assert upper.seen == []


def test_a_meter_counts_what_cached_items_cost_once(monkeypatch):
    clock = [0]
    monkeypatch.setattr("time.perf_counter", lambda: clock[0])

    def compute(items):
        clock[0] += 10 * len(items)
        return items

    cached_map(compute, [1, 2, 3], Cache("stage", {}, pa.int64()), chunk_size=2)
    cache = Cache("stage", {}, pa.int64())
    with Meter() as meter:
        for _ in range(2):
            cached_map(compute, [1, 1, 3, 4], cache, chunk_size=2)
    assert meter.seconds == 30
