"""Tells a new edit from one that is still going on, so that "was" figures date from before a whole stroke."""

from wayscope.editor.document import Document
from wayscope.world.map import Map


class EditTracker:
    def __init__(self) -> None:
        self._began_at: Map | None = None

    def meets_new_edit(self, document: Document) -> bool:
        """Call it at each change of the map. It is false while the edit of the last call goes on."""
        last, self._began_at = self._began_at, document.base if document.is_editing else None
        return last is None or last is not self._began_at
