"""TMX translation memories, unit by unit. The columns are languages."""

import logging
from collections.abc import Iterable, Iterator
from functools import cache
from typing import IO, Any

from qe_rank.errors import UserError
from qe_rank.formats.code_names import has_only_codes, named_codes
from qe_rank.formats.columns import Columns, Record, UnitDetails
from qe_rank.formats.inline import marked_text
from qe_rank.formats.xml_stream import LANGUAGE, local_name, stream_elements

log = logging.getLogger(__name__)

Roles = dict[str, list[str]]  # the languages that serve each role


def read_tmx(file: IO[bytes], name: str, columns: Columns) -> Iterator[Record]:
    """Yield each unit that has more than codes. One that lacks a language has blank text there."""
    languages, declared = _survey(file, name)
    if not languages:
        return
    usual = _roles(name, columns, languages, declared)
    titles = [title for role_titles in usual.values() for title in role_titles]
    blank = dict.fromkeys([*titles, *(code for code in languages if not _kin(code, titles))], "")

    @cache
    def plan(codes: tuple[str, ...], source_language: str) -> tuple[dict[str, str], Roles]:
        """Return the column of each of a unit's languages, and the columns' roles in that unit."""
        column_of = {code: code for code in codes} | _assign(codes, titles, name)
        return column_of, _redirect(usual, column_of.get(_closest(source_language, codes)), columns)

    left_out = 0
    for number, unit in enumerate(stream_elements(file, name, "tmx", "tu"), 1):
        variants = _variants(unit)
        column_of, roles = plan(tuple(variants), _normal(unit.get("srclang", "")))
        texts = {column_of[code]: marked_text(variant.find("{*}seg")) for code, variant in variants.items()}
        source = texts.get(roles["source"][0]) or marked_text(None)
        if source.codes and all(has_only_codes(source, text) for text in texts.values()):
            left_out += 1
            continue
        yield Record(
            f"{name}, line {unit.sourceline}",
            {"id": unit.get("tuid", ""), **blank, **{title: text.text for title, text in texts.items()}},
            roles,
            UnitDetails(
                number,
                codes={title: named_codes(source, text) for title, text in texts.items() if text.codes},
                languages={title: code for code, title in column_of.items()},
            ),
        )
    if left_out:
        log.info(f"Left out {left_out:,} of the units in {name}: they have only codes.")


def _survey(file: IO[bytes], name: str) -> tuple[list[str], str]:
    """Return all of the file's languages, and the first that the header or a unit calls the source."""
    languages: dict[str, Any] = {}
    declared = ""
    for element in stream_elements(file, name, "tmx", "header", "tu"):
        if declared in ("", "*all*"):
            declared = _normal(element.get("srclang", ""))
        if local_name(element) == "tu":
            languages |= dict.fromkeys(_variants(element))
    return list(languages), declared


def _roles(name: str, columns: Columns, languages: list[str], declared: str) -> Roles:
    """Return the languages that were named, with the declared source and the only other language."""
    named = {role: list(map(_normal, codes)) for role, codes in columns.named.items() if codes}
    if "source" not in named and _kin(declared, languages):
        named["source"] = [declared]
    taken = [code for codes in named.values() for code in codes]
    others = [code for code in languages if not _kin(code, taken)] or sorted(set(languages) - set(taken))
    main_codes = {code.partition("-")[0] for code in others}
    for role in columns.required:
        if role not in named and role in ("source", "translation", "reference"):
            if role == "source" or len(main_codes) != 1:
                raise UserError(f"{name} has the languages {', '.join(languages)}. Name the {role}'s.")
            named[role] = others if len(others) == 1 else list(main_codes)
    for codes in named.values():  # `fr` is called `fr-ca` where that is the only French
        codes[:] = [kin[0] if len(kin := _kin(code, languages)) == 1 else code for code in codes]
    if len(set(chosen := [code for codes in named.values() for code in codes])) < len(chosen):
        raise UserError(
            f"{name} has the languages {', '.join(languages)}. Name a different one for each side."
        )
    present = dict.fromkeys([*languages, *(code for code in chosen if _kin(code, languages))])
    return Columns(columns.required, columns.optional, named).locate(list(present), name)


def _assign(codes: tuple[str, ...], titles: list[str], name: str) -> dict[str, str]:
    """Return the wanted column that each of a unit's languages fills: `en` for `en-us`, if it has no `en`."""
    column_of = {title: title for title in titles if title in codes}
    for title in (title for title in titles if title not in codes):
        kin = [code for code in _kin(title, codes) if code not in column_of]
        if len(kin) > 1:
            raise UserError(f"{name} has units with both {' and '.join(kin)}. Name one in place of {title}.")
        column_of |= dict.fromkeys(kin, title)
    return column_of


def _redirect(roles: Roles, source: str | None, columns: Columns) -> Roles:
    """Return the roles in a unit that declares its own source, as far as the user named no others."""
    role = next((role for role, titles in roles.items() if source in titles), None)
    if not source or columns.named.get("source") or columns.named.get(role or ""):
        return roles
    return roles | ({role: roles["source"]} if role else {}) | {"source": [source]}


def _variants(unit: Any) -> dict[str, Any]:
    """Return a unit's first variant in each language. TMX 1.1 says `lang` for `xml:lang`."""
    variants: dict[str, Any] = {}
    for variant in unit.iterchildren("{*}tuv"):
        variants.setdefault(_normal(variant.get(LANGUAGE) or variant.get("lang", "")), variant)
    return variants


def _normal(code: str) -> str:
    return code.strip().lower().replace("_", "-")


def _kin(code: str, others: Iterable[str]) -> list[str]:
    """Return the codes that are this one, a wider or a narrower: `de` and `de-at`, but not `de-ch`."""
    return [other for other in others if f"{other}-".startswith(f"{code}-") or code.startswith(f"{other}-")]


def _closest(code: str, others: tuple[str, ...]) -> str:
    return code if code in others else next(iter(_kin(code, others)), code)
