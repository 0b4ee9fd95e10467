"""The error that is shown without a traceback."""


class UserError(Exception):
    """Something that the user can put right. The message names the cause."""


def first_line(error: Exception) -> str:
    """As much of a library's message as belongs in one of ours."""
    return str(error).strip().partition("\n")[0]
