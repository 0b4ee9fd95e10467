"""The names that languages translate, by Unicode's CLDR: languages, countries, months and weekdays."""

from functools import cache

from babel import Locale, localedata

Key = tuple[str, str | int]  # a kind of name, and which one


def english_name(text: str) -> Key | None:
    """Return which of those names an English text is, in any case, if it is one."""
    return _english_keys().get(text.casefold())


def name_in(language: str, key: Key) -> str | None:
    """Return a name in a language, in small letters, if CLDR has it."""
    return _names(language).get(key)


@cache
def _english_keys() -> dict[str, Key]:
    return {name: key for key, name in _names("en").items()}


@cache
def _names(language: str) -> dict[Key, str]:
    if not localedata.exists(language):
        return {}
    locale = Locale(language)
    kinds: dict = {
        # A language with a longer code is often also a name or a word: Ewe, Luo, Bari.
        "language": {
            code: name for code, name in locale.languages.items() if len(code) != 3 or len(name) > 5
        },
        "country": locale.territories,
        **{f"{width} month": locale.months["stand-alone"][width] for width in ("abbreviated", "wide")},
        **{f"{width} weekday": locale.days["stand-alone"][width] for width in ("abbreviated", "wide")},
    }
    return {
        (kind, key): name.casefold().rstrip(".")
        for kind, names in kinds.items()
        for key, name in names.items()
    }
