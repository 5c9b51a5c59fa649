"""What the window does by itself to protect work: writing recovery files, and reloading files that change."""

import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from wayscope.base.errors import WayscopeError
from wayscope.base.files import is_file, sweep_drafts
from wayscope.base.folders import state_folder
from wayscope.base.prose import Span, prose
from wayscope.editor.document import Document
from wayscope.editor.files.recovery import Recovery, RecoveryFolder
from wayscope.editor.files.watch import Change, DocumentReloader, FileWatcher, PluginReloader, Reimporter
from wayscope.formats.loading import Opened
from wayscope.plugins.catalogue import install
from wayscope.ui.actions.file import finish_saving
from wayscope.ui.actions.importing import is_its_own_origin, take_import
from wayscope.ui.dialogs.frame import Answer, Question, tell
from wayscope.ui.state.app_state import AppState

UNTIL_FIXED_SECONDS = 3600  # a notice with no time limit would go as soon as the timeline moved


class FileGuard:
    def __init__(self, state: AppState) -> None:
        self.state = state
        self.recovery = Recovery(state_folder() / "recovery")
        self.reloader = DocumentReloader()
        self._reimporter = Reimporter()
        self._plugins = PluginReloader()
        self._tiled_files = FileWatcher()
        self._tiled_subject: tuple[Document, Path | None] | None = None
        self._orphans: list[RecoveryFolder] = []
        self._warned = False

    @property
    def has_news(self) -> bool:
        """Whether an idle window should wake up and run a frame."""
        watchers = self.reloader, self._plugins, self._tiled_files
        return not self.state.dialog and (
            self._must_warn or self.is_reading or self.state.saver.is_done or any(one.has_changes for one in watchers)
        )

    @property
    def is_reading(self) -> bool:
        return self.reloader.background.busy or self._reimporter.is_wanted

    @property
    def _must_warn(self) -> bool:
        return bool(self.recovery.trouble) and not self._warned

    def update_recovery(self) -> None:
        self.recovery.note(
            None if self.state.closed else self.state.document
        )  # closing has already asked whether to save

    def check_files(self, now: float) -> None:
        """React to files that have changed. Call it only when no dialog, menu or drag is open."""
        self._warned = self._warned and bool(self.recovery.trouble)
        if self.state.saver.busy:  # its file is about to change
            if self.state.saver.is_done:
                finish_saving(self.state)
        elif self._must_warn:
            self._warned = True
            text = f"Wayscope will keep trying. Until it can, save often.\nThe cause: {self.recovery.trouble}"
            tell(self.state, "No recovery file can be written", text)
        elif change := self.reloader.poll(self.state.document, now):
            self._follow(change)
        else:
            self._check_plugins(now)
            self._check_tiled_source(now)
            self._check_reimport()

    def offer_orphans(self) -> None:
        self._orphans = RecoveryFolder.orphans(self.recovery.home)
        self._offer_next()

    def close(self) -> None:
        with suppress(WayscopeError):  # the map then stays unsaved, and so gets a recovery file
            self.state.saver.finish()
        self.state.saver.close()
        self.update_recovery()
        self.recovery.close()
        self.reloader.background.close()
        self._reimporter.background.close()
        self._leave_orphans()

    def _offer_next(self) -> None:
        if not self._orphans:
            return
        label, more = self._orphans[0].read_label(), len(self._orphans) - 1
        when = time.strftime("%d %B %Y at %H:%M", time.localtime(self._orphans[0].written_at)).lstrip("0")
        text = f"“{label.name[:80]}” had unsaved changes on {when}, and its window did not close normally.\n"
        text += f"Its file is {label.path}" if label.path else "It has no file of its own."
        answers = (
            Answer("discard", "Discard", partial(self._skip_orphan, remove=True)),
            Answer("cancel", "Later", partial(self._skip_orphan, remove=False)),
            Answer("recover", "Recover", self._recover),
        )
        title = "Recover your unsaved work?" + (f" ({more} more after this)" if more else "")
        self.state.dialog = Question(title, text, answers, self.state.dialog)

    def _skip_orphan(self, remove: bool) -> None:
        orphan = self._orphans.pop(0)
        orphan.remove() if remove else orphan.release()
        self._offer_next()

    def _recover(self) -> None:
        state, orphan = self.state, self._orphans[0]
        try:
            document = orphan.read_document()
        except WayscopeError as error:
            answers = (
                Answer("discard", "Discard", partial(self._skip_orphan, remove=True)),
                Answer("cancel", "Keep it", partial(self._skip_orphan, remove=False)),
            )
            text = f"Your saved files are unharmed, and a text editor may repair this one.\nThe cause: {error}"
            state.dialog = Question("The recovery file is damaged", text, answers, state.dialog)
            return
        self.recovery.adopt(self._orphans.pop(0), document)
        sweep_drafts(orphan.folder, older_than=0)
        state.open_document(document)
        rest = " The other unsaved work will be offered by the next window that you open." if self._orphans else ""
        state.dialog = None
        state.notices.show(prose("Recovered <b>{name}</b>. It is not saved yet." + rest, name=document.name), None)
        self._leave_orphans()

    def _leave_orphans(self) -> None:
        while self._orphans:
            self._orphans.pop().release()

    def _follow(self, change: Change) -> None:
        state, document = self.state, self.state.document
        document.file_differs = change.digest != document.digest
        if change.opened and document.has_edits and is_its_own_origin(document):
            self._reimporter.start(document)
        elif change.opened and document.has_edits:
            text = (
                f"Another program has changed {change.opened.path}, and you have unsaved edits.\n"
                "If you reload, Undo brings your version back."
            )
            answers = Answer("reload", "Reload", partial(self._reload, change.opened)), Answer("cancel", "Keep mine")
            state.dialog = Question("Reload the file?", text, answers)
        elif change.opened:
            self._reload(change.opened)
        elif change.trouble:
            lead = "The file has changed and cannot be read." if change.digest else "The file is gone."
            sentence = Span(lead, "b"), Span(f" Your map is kept here, unsaved. The cause: {change.trouble}")
            state.notices.show(sentence, None, "triangle-alert")
        else:
            state.notices.show(prose("The file is back as it was."), icon="check")

    def _check_plugins(self, now: float) -> None:
        state = self.state
        try:
            if plugin := self._plugins.poll(now):
                install(plugin)
                state.document.renew()
                then = ", and ran it again." if state.workspace.shows_map else ". Run a study to update its rows."
                state.notices.show(prose("Reloaded <b>{name}</b>" + then, name=plugin.name), icon="check")
        except WayscopeError as error:
            sentence = Span("Not reloaded: ", "b"), Span(f"{error}. The last version that loaded is still in use.")
            state.notices.show(sentence, UNTIL_FIXED_SECONDS, "triangle-alert")

    def _check_tiled_source(self, now: float) -> None:
        """Import again if the Tiled map that this one was saved from has changed."""
        document, origin = self.state.document, self.state.world.origin
        source = origin.file if origin and not is_its_own_origin(document) else None
        if self._tiled_subject != (document, source):
            self._tiled_subject = document, source
            self._tiled_files.restart([source] if source else [])
        elif source and self._tiled_files.poll(now) and is_file(source):
            self._reimporter.start(document)

    def _check_reimport(self) -> None:
        state = self.state
        try:
            if opened := self._reimporter.poll(state.document):
                take_import(state, opened)
        except WayscopeError as error:
            advice = Span(f"{error}. Your map is as it was, and File > Import settings can change the rules.")
            state.notices.show(
                (Span("The source has changed, and was not imported: ", "b"), advice), None, "triangle-alert"
            )

    def _reload(self, opened: Opened) -> None:
        state = self.state
        state.document.reload(opened)
        if state.selection.cell and not state.world.contains(state.selection.cell):
            state.selection.select_cell(None)
        state.pointer.reached = None
        sentence = "Reloaded <b>{name}</b>, which another program changed. Undo goes back."
        state.notices.show(prose(sentence, name=opened.path.name), 8)
