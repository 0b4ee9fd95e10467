"""The config's `peers`: other systems' prediction files, matched to the rows that are evaluated."""

from collections.abc import Sequence
from pathlib import Path

from qe_rank.data.corpus import Corpus, Record, Split, as_rows
from qe_rank.data.mix import Mix
from qe_rank.data.peers import Answer, match_answers
from qe_rank.data.releases import read_bytes
from qe_rank.data.wmt22 import Wmt22
from qe_rank.errors import UserError

OFFICIAL = "wmt22:"  # and a team's name, in place of files

Files = str | list[str]
Peer = Files | dict[str, Files]  # for a mix, the files may be given by part


def peer_answers(name: str, peer: Peer, corpus: Corpus, split: Split, rows: Sequence[Record]) -> list[Answer]:
    """Return what one system says of each row. It is empty for a row that the system did not judge."""
    if "/" in name:
        raise UserError(f"The peer {name!r} has a slash in its name, which metrics' keys cannot hold.")
    if isinstance(corpus, Mix) and _is_official(peer):
        official = [title for title, part in corpus.parts.items() if isinstance(part.corpus, Wmt22)]
        peer = dict.fromkeys(official, str(peer))
    if isinstance(peer, dict):
        parts, answers = corpus.parts if isinstance(corpus, Mix) else {}, [Answer() for _ in rows]
        for title, files in peer.items():
            if title not in parts:
                raise UserError(f"peers.{name} names the part {title!r}, which the data does not have.")
            places = [place for place, row in enumerate(rows) if row["set"] == title]
            found = _match(files, parts[title].corpus, split, [rows[place]["set_row"] for place in places])
            for place, answer in zip(places, found, strict=True):
                answers[place] = answer
    else:
        answers = _match(peer, corpus, split, [row["row"] for row in rows])
    if not any(answers):
        raise UserError(f"peers.{name} has no prediction for any row of this data's {split} split.")
    return answers


def _is_official(peer: Peer) -> bool:
    return isinstance(peer, str) and peer.startswith(OFFICIAL)


def _match(files: Files, corpus: Corpus, split: Split, numbers: list[int]) -> list[Answer]:
    if not numbers:
        return []
    if not _is_official(files):
        contents = {path: read_bytes(Path(path)) for path in ([files] if isinstance(files, str) else files)}
    elif isinstance(corpus, Wmt22) and split == "test" and not corpus.has_user_files:
        contents = corpus.submission(str(files).removeprefix(OFFICIAL))
    else:
        raise UserError(f"{files} has predictions only for WMT22's test sets.")
    return match_answers(contents, as_rows(corpus.read(split)), [number - 1 for number in numbers])
