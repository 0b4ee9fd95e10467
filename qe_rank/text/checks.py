"""What can be seen in a pair of texts with no model."""

import unicodedata

import regex


def is_copy(source: str, translation: str) -> bool:
    """Whether the source came back untranslated. Names and numbers alone may rightly do so."""
    words = regex.findall(r"\w+", source.casefold())
    return words == regex.findall(r"\w+", translation.casefold()) and plain_share(source) > 0


def plain_share(text: str) -> float:
    """The share of its letters that are outside capitalised words. It is low in names and titles."""
    return sum(map(str.isalpha, regex.sub(r"\p{Lu}\w*", "", text))) / max(1, sum(map(str.isalpha, text)))


def is_latin(text: str) -> bool:
    return not regex.search(r"[\p{L}--\p{Latin}--\p{Common}]", text, regex.V1)


def failure(source: str, translation: str) -> str | None:
    """Why a candidate should lose to any real translation, if it should."""
    if not translation.strip():
        return "empty"
    return "untranslated" if is_copy(source, translation) else None


def numbers(text: str) -> set[str]:
    """Each number's digits, in any script and with any marks between groups: 1,000.5 equals 1 000,5."""
    found = regex.findall(r"\d+(?:[.,٫٬]\d+|['’\p{Zs}]\d{3}(?!\d))*", text)
    return {"".join(str(unicodedata.digit(c, "")) for c in number) for number in found}


def names(text: str) -> set[str]:
    """The capitalised words that open no sentence."""
    return set(regex.findall(r"(?<=[\w,;]\s+)\p{Lu}\w+", text))


def copied_share(source: str, translation: str) -> float:
    """The share of the source's letters that are in plain words which the translation has too."""
    plain = [word for word in regex.findall(r"[\p{L}\p{M}]+", source) if not word[0].isupper()]
    found = set(regex.findall(r"[\p{L}\p{M}]+", translation))
    return sum(len(word) for word in plain if word in found) / (4 + sum(map(len, plain)))
