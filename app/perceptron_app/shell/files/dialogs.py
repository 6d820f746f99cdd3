"""The questions around files: which one, whether to keep the present work first, and what to recover."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, Qt
from PySide6.QtWidgets import QApplication, QFrame, QLabel, QPushButton, QWidget

from perceptron_app import theme
from perceptron_app.controls.basic import box, button, column, label, row, scrolling
from perceptron_app.controls.dialogs import Dialog, ask, choose_file, choose_target
from perceptron_app.features.importing.opening import open_table
from perceptron_app.i18n import tr
from perceptron_app.shell.preferences import Preferences
from perceptron_app.state.history import OpenSet
from perceptron_app.state.workbench import Workbench
from perceptron_engine.document.document import Document
from perceptron_engine.formats.saved import SUFFIX, encode

from .files import Files
from .recovery import Slot, orphans
from .watching import Clash

_PARTS_OF_A_PATH = 3
"""Every set's file has the same name and folder. The folder above tells them apart."""


class RecoveryDialog(Dialog):
    def __init__(self, slots: list[Slot], restore: Callable[[Slot], None], parent: QWidget) -> None:
        super().__init__(tr("Recover unsaved work"), parent)
        self._rows: dict[Slot, QWidget] = {}
        self._restore = restore
        for slot in slots:
            keep = button(tr("Restore"), partial(self._take, slot), kind="primary")
            keep.setDefault(slot is slots[0])
            drop = button(tr("Discard"), partial(self._discard, slot))
            self._rows[slot] = box(row((label(_description(slot), wrap=True), 1), keep, drop, margin=8))
        news = label(tr("This work was never saved."), wrap=True)
        rest = label(tr("What you leave stays under File > Recover unsaved work."), "quiet", wrap=True)
        rows = scrolling(column(*self._rows.values(), None))
        self.lay_out(
            column(news, rows, row((rest, 1), button(tr("Later"), self.reject)), margin=16, gap=10), 600, 320
        )

    def _take(self, slot: Slot) -> None:
        self.accept()
        self._restore(slot)

    def _discard(self, slot: Slot) -> None:
        slot.discard()
        self._rows.pop(slot).hide()
        if not self._rows:
            self.accept()


def _description(slot: Slot) -> str:
    origin, about = slot.origin, slot.about
    name = origin.stem if origin else about.name or tr("Untitled")
    lines = [name, f"{slot.written:%Y-%m-%d %H:%M}"]
    if about.points is not None:
        lines[1] += " · " + tr("Points: {count:,}", count=about.points)
    if slot.may_be_open_elsewhere:
        lines.append(tr("It may still be open on another computer, which keeps its own copy."))
    return "\n".join(lines)


class FileDialogs(QObject):
    def __init__(self, bench: Workbench, files: Files, preferences: Preferences, window: QWidget) -> None:
        super().__init__(window)
        self._bench, self._files, self._preferences, self._window = bench, files, preferences, window
        self._owes_recovery = False
        bench.setup_changed.connect(self._offer_owed_recovery, Qt.ConnectionType.QueuedConnection)
        bench.ask_to_replace = self._ask_to_replace
        bench.file_wanted.connect(self._choose_file)
        bench.opening_wanted.connect(self.ask_open)
        bench.new_lesson_wanted.connect(lambda source: files.start_lesson(source, self.keep_then))
        files.clashed.connect(self._ask_about_clash)
        files.watcher.clashed.connect(self._ask_which_text)

    @property
    def folder(self) -> Path:
        recent = self._preferences.now.recent
        return Path(recent[0]).parent if recent else Path.home()

    def keep_then(self, proceed: Callable[[], object]) -> None:
        """Call `proceed` once the present work is saved, or the user has chosen to discard it."""
        if not self._files.is_modified:
            proceed()
            return
        self._bench.playback.pause()
        # A save takes time, in which there may be more changes to ask about.
        files, again = self._files, partial(self.keep_then, proceed)
        question, save = tr("Save the changes to {name}?", name=files.name), partial(self.save, again)
        if files.is_markdown and files.is_lesson_saved:
            question = tr(
                "{name} holds only the lesson. Save your points and settings with it, as a document?",
                name=files.name,
            )
            save = partial(self.save_as, again, must_hold_all=True)
        elif files.is_markdown and files.has_work_beside_lesson:
            question += "\n" + tr("Your points and settings are not saved either.")
        if self._bench.mode.lesson:
            question += "\n" + tr("That is your own work, which waits behind the lesson.")
        if self._files.has_unsaved_in_lesson:
            question += "\n" + tr("What you changed in the lesson stays under File > Recover unsaved work.")
        ask(self._window, question, {tr("Save"): save, tr("Don’t save"): proceed})

    def _choose_file(self, title: str, then: Callable[[Path], None]) -> None:
        choose_file(self._window, self.folder, then, title)

    def _ask_to_replace(self, proceed: Callable[[], None]) -> None:
        """Call `proceed`, first offering to save if other points would close a file outside a lecture."""
        if self._files.path and not self._files.takes_other_points and not self._bench.mode.is_presenting:
            self.keep_then(proceed)
        else:
            proceed()

    def _ask_about_clash(self, path: Path, then: Callable[[], object]) -> None:
        question = tr(
            "Another window or program has changed {name}. Save under another name to keep both versions.",
            name=path.name,
        )
        replace = partial(self._files.save, path, then, replace=True)
        ask(self._window, question, {tr("Save as…"): partial(self.save_as, then), tr("Replace"): replace})

    def _ask_which_text(self, clash: Clash) -> None:
        question = tr(
            "Another program has changed {name}, and so have you. "
            "The version that you leave stays under File > Recover unsaved work.",
            name=clash.name,
        )
        answers = {tr("Keep mine"): clash.keep_mine, tr("Take the file’s"): clash.take_theirs}
        ask(self._window, question, answers)

    def new(self) -> None:
        self.keep_then(lambda: self._files.start(Document()))

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        if self._files.path and (self._bench.own_document.lesson or not self._files.is_markdown):
            self._files.save(self._files.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] = lambda: None, must_hold_all: bool = False) -> None:
        """It suggests the open file's kind, and for new work Markdown if that would hold all of it."""
        files, kinds = self._files, {SUFFIX: tr("Perceptron Lab document")}
        start = files.path or self.folder / f"{files.name}{SUFFIX}"
        if self._bench.own_document.lesson and not must_hold_all:
            suffixes = (start.suffix.lower(), ".md") if files.is_markdown else (".md",)
            lesson = dict.fromkeys(suffixes, tr("Lesson as Markdown"))
            is_lesson_alone = files.is_markdown if files.path else not files.has_work_beside_lesson
            kinds = lesson | kinds if is_lesson_alone else kinds | lesson
        start = start.with_suffix(next(iter(kinds)))
        choose_target(self._window, start, kinds, lambda path: files.save(path, then, replace=path.exists()))

    def take_set_out(self) -> None:
        """Save the open file without the set that it carries, once the user has said where that goes."""
        from perceptron_engine.formats.homework_files import set_document

        bench, files = self._bench, self._files
        path, homework = files.path, files.carried_set
        if path is None or homework is None:
            return

        def drop(successor: OpenSet | None) -> None:
            def dropped() -> None:
                if files.path != path or files.carried_set:  # A clash has made it an ordinary save.
                    return
                if bench.open_set and bench.open_set.path == path:
                    bench.take_set(successor)
                bench.told.emit(tr("Saved {name} without the set.", name=path.name))

            if files.path == path:
                files.save(path, dropped, drops_set=True)

        def move(target: Path) -> None:
            files.export(
                target, partial(encode, set_document(homework)), partial(drop, OpenSet(homework, target))
            )

        question = tr(
            "{name} will be saved without the set. Marking needs a copy of it, "
            "such as set.perceptron in the folder that it was written to.",
            name=path.name,
        )
        start, kinds = path.with_name(f"{path.stem} set{SUFFIX}"), {SUFFIX: tr("Perceptron Lab document")}
        answers = {
            tr("Move it to its own file…"): partial(choose_target, self._window, start, kinds, move),
            tr("Delete it"): partial(drop, None),
        }
        ask(self._window, question, answers)

    def ask_open(self) -> None:
        choose_file(self._window, self.folder, self.open)

    def open(self, path: Path) -> None:
        from perceptron_app.features.importing.state import file_source
        from perceptron_engine.formats.lesson_files import is_lesson_file

        if path.suffix.lower() == SUFFIX or is_lesson_file(path):
            self._files.open(path, self.keep_then)
        else:
            open_table(
                self._bench, file_source(path), self._window, partial(self._preferences.remember, path)
            )

    def paste(self) -> None:
        self.take(QApplication.clipboard().mimeData())

    def take(self, data: QMimeData | None) -> None:
        """Open what was dropped or pasted: a file, or cells as text."""
        from perceptron_app.features.importing.state import text_source

        paths = [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()] if data else []
        if len(paths) > 1:
            self._bench.told.emit(tr("Open one file at a time."))
        elif paths:
            self.open(paths[0])
        elif data and data.text().strip():
            open_table(self._bench, text_source(data.text(), tr("Pasted table")), self._window)
        else:
            self._bench.told.emit(tr("There is no table to paste. Copy some cells first."))

    def _offer_owed_recovery(self) -> None:
        if self._owes_recovery:
            self.offer_recovery()

    def offer_recovery(self, was_asked: bool = False) -> None:
        """Unasked, it waits until presenting ends."""
        self._owes_recovery = self._bench.mode.is_presenting and not was_asked
        if self._owes_recovery:
            return
        slots = orphans(self._files.home)
        if slots and (was_asked or not all(slot.is_quiet for slot in slots)):
            RecoveryDialog(slots, lambda slot: self._files.restore(slot, self.keep_then), self._window).open()
        elif was_asked:
            self._bench.told.emit(tr("There is no unsaved work to recover."))
        elif slots and self._preferences.now.quit_in_lesson:
            self._bench.told.emit(
                tr("What you changed in the last lesson is kept under File > Recover unsaved work.")
            )
        if self._preferences.now.quit_in_lesson:
            self._preferences.change(quit_in_lesson=False)


def _line(words: QLabel, action: QPushButton) -> QFrame:
    words.setMinimumWidth(1)  # A long file name must not widen the window.
    line, px = row((words, 1), action), theme.current().px
    line.setContentsMargins(px(14), px(2), px(10), px(3))
    line.setAlignment(action, Qt.AlignmentFlag.AlignVCenter)
    return box(line, "header")


def _open_set_text(open_set: OpenSet) -> str:
    text = tr("A set of homework is open. Students: {count:,}.", count=len(open_set.homework.students))
    return f"{text}  {Path(*open_set.path.parts[-_PARTS_OF_A_PATH:])}" if open_set.path else text


class SetBar(QFrame):
    def __init__(self, bench: Workbench, files: Files, dialogs: FileDialogs) -> None:
        super().__init__()
        self._bench, self._files = bench, files
        self._carried_words, self._open_words = label(kind="problem", wrap=True), label(wrap=True)
        self._carried = _line(self._carried_words, button(tr("Take the set out…"), dialogs.take_set_out))
        self._open = _line(self._open_words, button(tr("Close the set"), lambda: bench.take_set(None)))
        self.setLayout(column(self._carried, self._open, gap=0))
        bench.setup_changed.connect(self._refresh)
        files.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        bench, path, carried = self._bench, self._files.path, self._files.carried_set
        open_set = bench.open_set
        if bench.mode.lesson:
            carried = open_set = None
        if carried and path:
            self._carried_words.setText(
                tr(
                    "{name} also holds a set of homework, with its roster and seed. Students: {count:,}.",
                    name=path.name,
                    count=len(carried.students),
                )
            )
            open_set = None if open_set and open_set.path == path else open_set
        if open_set:
            self._open_words.setText(_open_set_text(open_set))
        self._carried.setHidden(carried is None)
        self._open.setHidden(open_set is None)
