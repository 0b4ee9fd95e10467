"""The error that is shown without a traceback."""

import errno

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class UserError(Exception):
    """Something that the user can put right. The message names the cause."""


class ItemError(UserError):
    """One item of many failed for its own sake, so the others can go on."""


def first_line(error: Exception) -> str:
    """Return as much of a library's message as belongs in one of ours."""
    return str(error).strip().partition("\n")[0]


def explain_os_error(error: OSError) -> str:
    """Return the file and the cause. Our writes name their files, so a nameless one is temporary."""
    if not error.strerror:
        return first_line(error)
    if error.filename:
        return f"{error.filename}: {error.strerror}."
    if error.errno in NO_ROOM:
        return (
            f"Cannot write the output or a temporary file (see TMPDIR and QE_RANK_CACHE): {error.strerror}."
        )
    return f"{error.strerror}."
