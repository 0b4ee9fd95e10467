"""The wording of the notes that go back into a translation job, by which a second pass knows them."""

import re

from qe_rank.text.values import Assessment

AUTHOR = "qe_rank"
OURS = re.compile(rf"{AUTHOR}: (?:no score|score \d+\.\d\d)\b")


def note_text(assessment: Assessment, part: str) -> str:
    """Return a segment's score and findings on one line. `part` says which of its unit's segments it is."""
    score = "no score" if assessment.score is None else f"score {assessment.score:.2f}"
    sentences = [f"{AUTHOR}: {score}{f' for {part}' * bool(part)}."]
    if assessment.flags:
        sentences.append(f"Flags: {', '.join(assessment.flags)}.")
    if assessment.errors:
        findings = (f"{error.kind}, {error}" for error in assessment.errors)
        sentences.append(f"Findings: {'; '.join(findings)}.")
    return "".join(character if character.isprintable() else " " for character in " ".join(sentences))


def is_ours(text: str) -> bool:
    """Return whether `note_text` wrote this text."""
    return bool(OURS.match(text))
