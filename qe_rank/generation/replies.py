"""Chat models reason, introduce, quote, comment and decline, even when asked not to. Find the answer."""

import regex

# How "translation" starts in the languages that models most often introduce one in.
TRANSLATION = regex.compile(
    r"translat|übersetz|tradu|vertal|översätt|oversæt|oversett|käännö|tłumacz|překlad|preklad|fordítás|çeviri"
    r"|terjemah|bản dịch|μετάφρασ|перев[оеё]д|переклад|ترجم|תרגום|अनुवाद|翻译|翻譯|译文|翻訳|번역",
    regex.IGNORECASE,
)
INTRODUCTION = regex.compile(r"[^:：\n]{1,120}[:：][*_]*\s*")
COMMENT = regex.compile(
    r"\n\s*[*_(]*(?:notes?|explanation|alternatively|literal(?:ly)?|let me know)\b", regex.IGNORECASE
)
APOLOGY = (
    r"\W*(?:i['’]?m sorry|i am sorry|sorry|i apologi[sz]e|unfortunately|as an ai"
    r"|i (?:can['’]?t|cannot|won['’]t)|i(?: a|['’])m (?:unable|not able))\b"
)
REFUSAL = regex.compile(
    rf"{APOLOGY}.{{0,120}}?\b(?:translat|(?:this|that|your) request)", regex.IGNORECASE | regex.DOTALL
)
# In English this could be the translation itself.
ENGLISH_REFUSAL = regex.compile(
    rf"{APOLOGY}.{{0,120}}?\b(?:help|assist|provide|comply)", regex.IGNORECASE | regex.DOTALL
)
WRAPPERS = (("```", "```"), ('"', '"'), ("“", "”"), ("„", "“"), ("«", "»"), ("**", "**"))


def translation_in(reply: str, source: str, *, into_english: bool) -> str:
    """Return the translation in a reply, or a blank if it has none. What the source says too is kept."""
    text = _after_reasoning(reply, source)
    if _is_refusal(text, source, into_english):
        return ""
    text = _without_introduction(text, source)
    if "\n" not in source:
        text = COMMENT.split(text, 1)[0]
    return _unwrapped(text.strip(), source.strip())


def paraphrases_in(reply: str, source: str) -> list[str]:
    """Return the items of a list, whether or not it is numbered or introduced."""
    lines = [line.strip() for line in _after_reasoning(reply, source).split("\n") if line.strip()]
    items = [item[1] for line in lines if (item := regex.fullmatch(r"(?:\d{1,2}[.)]|[-*•])\s+(.*)", line))]
    if 2 * len(items) <= len(lines):
        items = [line for line in lines if source.endswith(":") or not line.endswith(":")]
    return [_unwrapped(item, source) for item in items]


def _after_reasoning(reply: str, source: str) -> str:
    """Some servers leave out the opening tag, which was part of the prompt."""
    if "think>" in source:
        return reply.strip()
    answer = reply.rpartition("</think>")[2].strip()
    return "" if answer.startswith("<think>") else answer


def _is_refusal(text: str, source: str, into_english: bool) -> bool:
    if REFUSAL.match(text):
        return not TRANSLATION.search(source)
    source_apologises = regex.match(APOLOGY, source, regex.IGNORECASE)
    return bool(ENGLISH_REFUSAL.match(text)) and not into_english and not source_apologises


def _without_introduction(text: str, source: str) -> str:
    introduction = INTRODUCTION.match(text)
    has_extra_colon = len(regex.findall("[:：]", text)) > len(regex.findall("[:：]", source))
    if not (introduction and has_extra_colon and TRANSLATION.search(introduction[0])):
        return text
    could_be_the_sources = TRANSLATION.search(source) and "\n" not in introduction[0]
    return text if could_be_the_sources else text[introduction.end() :]


def _unwrapped(text: str, source: str) -> str:
    if any(source.startswith(opening) or source.endswith(closing) for opening, closing in WRAPPERS):
        return text
    for opening, closing in WRAPPERS:
        inside = text.removeprefix(opening).removesuffix(closing)
        if len(inside) == len(text) - len(opening + closing) and closing not in inside:
            return regex.sub(r"\A\w*\n", "", inside).strip() if opening == "```" else inside.strip()
    return text
