"""HTML from parts. Whatever is not already `Html` is escaped, so no name or label can become markup."""

from collections.abc import Iterable
from html import escape

from wayscope.base.prose import Prose

VOID = ("img", "meta")


class Html(str):
    """Text that is safe to put in a page as it is."""


def tag(name: str, /, *children: str, **attributes: str) -> Html:
    """Write `class_` for class, and `aria_label` for aria-label."""
    said = "".join(f' {key.strip("_").replace("_", "-")}="{escape(value)}"' for key, value in attributes.items())
    return Html(f"<{name}{said}>" + ("" if name in VOID else f"{joined(children)}</{name}>"))


def joined(parts: Iterable[str], between: str = "") -> Html:
    return Html(between.join(part if isinstance(part, Html) else escape(part) for part in parts))


def sentence(words: Prose) -> Html:
    return joined(tag("strong", span.text) if span.tone else span.text for span in words)


def definitions(pairs: Iterable[tuple[str, str]]) -> Html:
    return tag("dl", *(joined([tag("dt", term), tag("dd", meaning)]) for term, meaning in pairs if meaning))


def card(*children: str) -> Html:
    return tag("div", *children, class_="card")
