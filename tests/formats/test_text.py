from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qe_rank.data.corpus import Limit
from qe_rank.data.parallel import ParallelFiles
from qe_rank.errors import UserError
from qe_rank.formats.text import split_lines

ODD = st.text('ab "ü\u2028\u2029\x85\x0b\r', max_size=6).filter(lambda text: not text.endswith("\r"))


def parallel(source, reference, limit=None):
    Path("test.en").write_bytes(source)
    Path("test.de").write_bytes(reference)
    return ParallelFiles("en", "de", None, None, Path("test"), Limit(test=limit)).load("test")


@given(
    st.lists(ODD),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
    st.booleans(),
)
def test_lines_survive_however_they_were_saved(lines, ending, encoding, final_newline):
    lines = [*lines, "last"]
    content = (ending.join(lines) + ending * final_newline).encode(encoding)
    assert split_lines(content, "file") == lines


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le"])
def test_another_encoding_is_named_as_the_cause(encoding):
    with pytest.raises(UserError, match=r"test\.de.*Save the file as UTF-8"):
        parallel(b"one\ntwo\n", "eins\nzwölf\n".encode(encoding))


def test_old_mac_line_endings_are_not_read_as_one_segment():
    with pytest.raises(UserError, match="CR alone"):
        parallel(b"a\rb\r", b"x\ry\r")


def test_unequal_files_are_both_named():
    with pytest.raises(UserError, match=r"test\.en has 3 segments, but test\.de has 4"):
        parallel(b"a\nb\nc\n", b"a\nb\nc\nd\n")


def test_a_blank_line_keeps_its_place():
    rows = parallel(b"a\n\nc\n", b"x\ny\nz\n")
    assert list(zip(rows["source"], rows["reference"], strict=True)) == [("a", "x"), ("", "y"), ("c", "z")]


def test_a_larger_limit_includes_a_smaller_one_in_file_order():
    content = "\n".join(map(str, range(1, 51))).encode()
    few, more = parallel(content, content, 4), parallel(content, content, 20)
    assert few["row"][:] == [11, 12, 29, 42]
    assert set(few["row"]) < set(more["row"])
    assert more["source"][:] == list(map(str, more["row"]))


def test_training_on_the_test_files_is_refused():
    with pytest.raises(UserError, match="trains and evaluates"):
        ParallelFiles("en", "de", Path("corpus"), None, Path("./x/../corpus"), Limit())
