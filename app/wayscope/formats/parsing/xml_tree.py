"""Reading XML safely: no entity is expanded, nothing is fetched, and depth and size have limits."""

from collections.abc import Callable
from typing import cast
from xml.etree.ElementTree import Comment, Element
from xml.parsers import expat

from wayscope.base.errors import WayscopeError
from wayscope.base.limits import MAX_CELLS
from wayscope.formats.parsing.source import FileError, Source

MAX_DEPTH = 100
MAX_ELEMENTS = 2_000_000


class XmlElement(Element):
    line = 0
    gids: list[str] | None = None  # stands for its <tile> children, of which there may be millions


class _Builder:
    def __init__(self, source: Source, check_root: Callable[[XmlElement], object], whole: bool) -> None:
        self.source, self.check_root, self.whole = source, check_root, whole
        self.open = [XmlElement("")]
        self.pieces: list[str] = []
        self.count = 0
        self.parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self.start, self.end
        parser.CharacterDataHandler = self.pieces.append
        parser.EntityDeclHandler = parser.AttlistDeclHandler = self.refuse_declaration
        if whole:
            parser.CommentHandler = self.comment

    def error(self, cause: str) -> FileError:
        return self.source.error(cause, self.parser.CurrentLineNumber)

    def refuse_declaration(self, *_: object) -> None:
        raise self.error(
            "the file declares XML entities or attributes, which a map has no use for: they are not expanded"
        )

    def start(self, name: str, attributes: dict[str, str]) -> None:
        parent = self.open[-1]
        if len(self.open) > MAX_DEPTH:
            raise self.error(f"the file is nested past the limit of {MAX_DEPTH} levels")
        self.place_text()
        if name == "tile" and parent.tag in ("data", "chunk") and not self.whole:
            parent.gids = parent.gids or []
            parent.gids.append(attributes.get("gid", "0"))
            if len(parent.gids) > MAX_CELLS:
                raise self.error(f"the layer is past the limit of {MAX_CELLS:,} cells")
            self.open.append(parent)
            return
        self.count += 1
        if self.count > MAX_ELEMENTS:
            raise self.error(f"the file is past the limit of {MAX_ELEMENTS:,} XML elements")
        tag = XmlElement(name, attributes)
        tag.line = self.parser.CurrentLineNumber
        if len(self.open) == 1:
            self.check_root(tag)
        parent.append(tag)
        self.open.append(tag)

    def end(self, _name: str) -> None:
        self.place_text()
        self.open.pop()

    def comment(self, text: str) -> None:
        if len(self.open) > 1:
            self.place_text()
            self.open[-1].append(Comment(text))

    def place_text(self) -> None:
        if self.pieces:
            parent = self.open[-1]
            text = "".join(self.pieces)
            if len(parent):
                parent[-1].tail = text
            else:
                parent.text = text
            self.pieces.clear()


def parse_xml(
    source: Source, check_root: Callable[[XmlElement], object] = lambda _: None, *, whole: bool = False
) -> XmlElement:
    """Parse a file. `check_root` is given the root element before the rest is read.

    With `whole`, comments and each <tile> of a layer's data are kept, so that the tree can be written again.
    """
    builder = _Builder(source, check_root, whole)
    try:
        builder.parser.Parse(source.data, True)
    except expat.ExpatError as error:
        raise source.error(f"the XML is damaged: {expat.ErrorString(error.code)}", error.lineno) from None
    except WayscopeError:
        raise
    except (LookupError, ValueError):
        raise source.error("the XML names an encoding that cannot be read: save it again as UTF-8", 1) from None
    return cast(XmlElement, builder.open[0][0])
