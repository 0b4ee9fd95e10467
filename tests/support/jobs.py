"""Small XLIFF, TMX and PO files."""

from pathlib import Path

from qe_rank.formats.columns import Columns
from qe_rank.formats.tables import Dialect, read_table

PO_HEADER = r"""# The shop's catalogue.
msgid ""
msgstr ""
"Language: {language}\n"
"Content-Type: text/plain; charset={charset}\n"
"Plural-Forms: nplurals=9; plural={rule};\n"

"""


def xliff_1(body, root=""):
    return (
        f'<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2"{root}>\n'
        '<file original="shop" datatype="html" source-language="en-GB" target-language="de">'
        f"<body>{body}</body></file></xliff>\n"
    )


def xliff_2(body):
    return (
        '<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en" trgLang="fr">\n'
        f'<file id="f">{body}</file></xliff>\n'
    )


def trans_unit(source, target, attributes='id="u"'):
    return f"<trans-unit {attributes}><source>{source}</source><target>{target}</target></trans-unit>"


def tmx(body, source="en"):
    return f'<tmx version="1.4"><header srclang="{source}"/><body>{body}</body></tmx>'


def tu(attributes="", **texts):
    variants = (
        f'<tuv xml:lang="{code.replace("_", "-")}"><seg>{text}</seg></tuv>' for code, text in texts.items()
    )
    return f"<tu{attributes}>{''.join(variants)}</tu>\n"


def po(body, language="de", rule="n != 1", charset="UTF-8"):
    return PO_HEADER.format(language=language, rule=rule, charset=charset) + body


def records(name, content=None, named=None, **dialect):
    """Return a file's records, after saving any `content` in it. `named` has a list of columns for a role."""
    if content is not None:
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    columns = Columns(("source", "translation"), named=named or {})
    return list(read_table(Path(name), columns, Dialect(**dialect)))


def pairs(*arguments, **options):
    return [
        tuple(record.fields[title] for titles in record.columns.values() for title in titles)
        for record in records(*arguments, **options)
    ]
