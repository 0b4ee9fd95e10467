"""Which translator `translate` uses for a pair, unless the user names one."""

from qe_rank.text.languages import language

T5_TARGETS = ("de", "fr", "ro")


def default_translator(source: str, target: str) -> str:
    """Return an option of the config group `translator`."""
    is_t5s = language(source).language == "en" and language(target).language in T5_TARGETS
    return "t5-base" if is_t5s else "opus-mt"
