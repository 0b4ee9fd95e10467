"""Faults to plant in right translations. Each returns the faulty translation, or None if it does not apply.

They share no code with the checks, so that a blind spot of a check is not one of theirs too.
"""

import regex

# A number that stands alone, and so is no part of a name or a placeholder.
NUMBER = r"(?<![\p{LC}\d.,:/%{#&_-])\d++(?:[.,]\d++)*+(?![\p{LC}_]|\s\d{3})"
PLACEHOLDER = r"%\(\w+\)[sd]|%[sd]|\{\w*\}"
TAG = r"</?(?:a|b|code|em|strong|span)\b[^<>]*>"
OTHER_UNIT = {
    "mg": "g",
    "g": "kg",
    "kg": "g",
    "ml": "mg",
    "km": "m",
    "cm": "mm",
    "mm": "cm",
    "$": "€",
    "€": "$",
}
LEAD_INS = ("Here is the translation: ", "Sure! Translation: ", "Hier ist die Übersetzung: ", "翻译如下：")


def _replace(pattern, change, *, shared=False):
    """Return a fault that changes one match. If `shared`, the source must have the pattern too."""

    def plant(source, translation, chance):
        matches = list(regex.finditer(pattern, translation))
        if not matches or (shared and not regex.search(pattern, source)):
            return None
        match = chance.choice(matches)
        return translation[: match.start()] + change(match[0], chance) + translation[match.end() :]

    return plant


def _change_digit(number, chance):
    place = chance.choice([place for place, character in enumerate(number) if character.isdigit()])
    digit = chance.choice([digit for digit in range(1, 10) if digit != int(number[place])])
    return f"{number[:place]}{digit}{number[place + 1 :]}"


def _copy(change):
    def plant(source, translation, chance):
        return change(source) if translation.casefold() != source.casefold() and "%" not in source else None

    return plant


def _drop_last_sentence(source, translation, chance):
    end = r"(?<=\p{L}{3}[.!?।])\s+(?!\p{Ll})|(?<=[。！？])(?=\p{L})"
    sentences = regex.split(end, translation)
    return sentences[0] if len(sentences) == len(regex.split(end, source)) == 2 else None


# For each fault, the flag that should catch it and how it is made.
FAULTS = {
    "digit changed": ("numbers", _replace(NUMBER, _change_digit, shared=True)),
    "zero added": (
        "numbers",
        _replace(rf"(?=[1-9]\d*+(?![.,]\d)){NUMBER}", lambda text, _: f"{text}0", shared=True),
    ),
    "decimal mark lost": (
        "numbers",
        _replace(
            rf"(?=\d+[.,]\d\d?(?![\d.,])){NUMBER}", lambda text, _: regex.sub("[.,]", "", text), shared=True
        ),
    ),
    "minus added": ("numbers", _replace(rf"(?<=\p{{L}} ){NUMBER}", lambda text, _: f"-{text}", shared=True)),
    "number dropped": ("numbers", _replace(NUMBER, lambda *_: "", shared=True)),
    "unit or currency changed": (
        "numbers",
        _replace(r"(?<=\d\s?)(?:mg|kg|g|ml|km|cm|mm)\b|[$€]", lambda unit, _: OTHER_UNIT[unit], shared=True),
    ),
    "placeholder dropped": ("markup", _replace(PLACEHOLDER, lambda *_: "")),
    "placeholder renamed": ("markup", _replace(r"(?<=%\(|\{)[a-z]\w*(?=[)}])", lambda name, _: name.title())),
    "placeholder broken": ("markup", _replace(PLACEHOLDER, lambda text, _: text[:-1])),
    "tag dropped": ("markup", _replace(TAG, lambda *_: "")),
    "source copied": ("untranslated", _copy(str)),
    "source copied in Title Case": ("untranslated", _copy(str.title)),
    "source copied in capitals": ("untranslated", _copy(str.upper)),
    "words replaced by a dash": ("omission", lambda *_: "-"),
    "second of two sentences lost": ("omission", _drop_last_sentence),
    "chat model's lead-in": ("addition", lambda source, text, chance: chance.choice(LEAD_INS) + text),
}
