"""Help > Manual: the pages in `docs/` as HTML, in the user's browser."""

import re
from pathlib import Path
from urllib.parse import urlsplit

from markupsafe import Markup

from wayscope.base.browser import open_in_browser
from wayscope.base.errors import WayscopeError
from wayscope.base.files import write_atomically
from wayscope.base.folders import bundled, cache_folder
from wayscope.base.templates import templates_in
from wayscope.ui.state.app_state import AppState


def open_manual(_: AppState) -> None:
    open_in_browser(write_manual(cache_folder() / "manual"), "manual")


def write_manual(folder: Path) -> Path:
    """Returns its first page."""
    from markdown_it import MarkdownIt

    markdown, template = MarkdownIt().enable("table"), templates_in("manual").get_template("manual.html")
    sources = [bundled("README.md"), bundled("CHANGELOG.md"), *bundled("docs").glob("*.md")]
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WayscopeError(f"cannot make {folder}: {error.strerror}. The manual is in {bundled('docs')}") from None
    for source in sources:
        tokens = markdown.parse(source.read_text(encoding="utf-8"))
        for place, token in enumerate(tokens):
            if token.type == "heading_open":
                token.attrs["id"] = re.sub(r"[^\w\- ]", "", tokens[place + 1].content.lower()).replace(" ", "-")
            for inner in token.children or ():
                for key in inner.attrs.keys() & {"href", "src"}:
                    inner.attrs[key] = _address(str(inner.attrs[key]), source)
        body = Markup(markdown.renderer.render(tokens, markdown.options, {}))
        write_atomically(folder / f"{source.stem}.html", template.render(title=tokens[1].content, body=body).encode())
    return folder / "README.html"


def _address(link: str, source: Path) -> str:
    """Another page is beside this one. Any other file stays where it is."""
    parts = urlsplit(link)
    if parts.scheme or not parts.path:
        return link
    target = (source.parent / parts.path).resolve()
    return f"{target.stem}.html#{parts.fragment}" if target.suffix == ".md" else target.as_uri()
