"""The text of a Tiled map, with fixes and additions, for another folder."""

import re
from pathlib import Path
from xml.etree.ElementTree import Element

from wayscope.base.errors import WayscopeError
from wayscope.formats.native.origin import anchored, seen_from
from wayscope.formats.parsing.source import Source
from wayscope.formats.parsing.xml_tree import parse_xml
from wayscope.formats.tiled.parsing.from_xml import as_json, finish_tile_data
from wayscope.formats.tiled.parsing.record import is_xml, parse_json
from wayscope.formats.tiled.writing import json_copy, xml_copy
from wayscope.formats.tiled.writing.additions import Additions
from wayscope.formats.tiled.writing.fixes import Fixes
from wayscope.formats.tiled.writing.json_text import laid_out, rewritten

NOT_ON_THIS_COMPUTER = re.compile(r"[A-Za-z]*:")  # a URL, one of Qt's resources, or a drive on a system with none


def changed_text(source: Source, fixes: Fixes, added: Additions, path: Path) -> bytes:
    """The source's text for another path, changed as little as it can be."""
    home = anchored(source.path).parent
    folder = path.parent
    old = source.text.replace("\r\n", "\n").removeprefix("\ufeff")

    def moved(name: str) -> str:
        named = Path(name.replace("\\", "/"))
        if not named.is_absolute():
            stays_beside = anchored(folder / "file").parent == home
            if not name or stays_beside or NOT_ON_THIS_COMPUTER.match(name):
                return name
        if "\0" in name:
            return name
        relative = seen_from(folder, home / named)
        if relative is None:
            raise WayscopeError(
                f"the map uses {home / named}, and no relative path leads there: write it on that drive"
            )
        return relative

    try:
        if not is_xml(source):
            document = parse_json(source)
            json_copy.rebase(document, moved)
            json_copy.fix(document, fixes)
            json_copy.add(document, added)
            text = rewritten(old, document)
        else:
            root = parse_xml(source, whole=True)
            xml_copy.rebase(root, moved)  # before any conversion, since only XML gives the types of a class's members
            xml_copy.fix(root, fixes)
            if path == source.path or path.suffix.lower() == ".tmx":
                xml_copy.add(root, added)
                text = xml_copy.as_text(root, old)
            else:
                text = _as_json_text(root, added)
    except RecursionError:
        raise source.error("the file is nested past the limit of what can be copied") from None
    return (text.replace("\n", "\r\n") if "\r\n" in source.text else text).encode()


def _as_json_text(root: Element, added: Additions) -> str:
    if root.find(".//image/data") is not None:
        raise WayscopeError("its source has an embedded picture, which JSON cannot hold: use .tmx")
    document = as_json(root)
    finish_tile_data(document)
    json_copy.add(document, added)
    return f"{laid_out(document)}\n"
