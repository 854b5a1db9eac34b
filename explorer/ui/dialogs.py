"""Dialogs that never block the event loop: each calls back when it is answered."""

import re
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from time import perf_counter
from typing import Any, TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QProgressBar,
    QPushButton,
    QWidget,
)

from algorithms import InputError
from algorithms.core.i18n import _
from explorer.files.jobs import Job
from explorer.ui import preferences
from explorer.ui.widgets import Item, column, label

T = TypeVar("T")
_PATIENCE, _SLICE = 0.2, 0.04
_ROLE = QDialogButtonBox.ButtonRole


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str, accept: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.buttons = QDialogButtonBox(self)
        self.cancel = self.buttons.addButton(_("Cancel"), _ROLE.RejectRole)
        self.ok = self.buttons.addButton(accept, _ROLE.AcceptRole)
        self.ok.setDefault(True)
        self.ok.setVisible(bool(accept))
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    def fill(self, *items: Item) -> None:
        self.setLayout(column(*items, self.buttons, spacing=10, margins=(18, 16, 18, 14)))

    def add_button(self, text: str) -> QPushButton:
        return self.buttons.addButton(text, _ROLE.ActionRole)


def ask(
    parent: QWidget, title: str, text: str, answers: Mapping[str, Callable[[], object]]
) -> None:
    """The first answer is the default."""
    first, *others = answers
    dialog, question = Dialog(parent, title, first), label(text, wrap=True)
    question.setMinimumWidth(380)
    dialog.fill(question)
    dialog.accepted.connect(answers[first])
    for answer in others:
        button = dialog.add_button(answer)
        button.clicked.connect(dialog.reject)
        button.clicked.connect(lambda _checked=False, then=answers[answer]: then())
    dialog.open()


def unless_taken(parent: QWidget, title: str, path: Path, write: Callable[[], object]) -> None:
    """For a file that the system's dialog has not asked about."""
    if path.exists():
        text = _("{file} already exists. Replace it?").format(file=path.name)
        ask(parent, title, text, {_("Replace"): write})
    else:
        write()


def went_wrong(failure: BaseException) -> str:
    message = _("Something went wrong, but your work is safe. {kind}: {message}")
    cause = re.sub(r"Error calling Python override of \S+ ", "", str(failure))
    return message.format(kind=type(failure).__name__, message=cause[:300])


def choose_file(
    parent: QWidget, title: str, kinds: str, then: Callable[[Path], object], suggested: str = ""
) -> None:
    """To write, if a name is ``suggested``; its ending is added to a name that lacks it."""
    dialog = QFileDialog(parent, title, preferences.folder(), kinds)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    ending = Path(suggested).suffix
    if suggested:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(ending[1:])
        dialog.selectFile(suggested)
    else:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)

    def chosen() -> None:
        path = Path(dialog.selectedFiles()[0])
        preferences.store("folder", str(path.parent))
        if not suggested or path.suffix.lower() == ending:
            then(path)
        else:
            whole = path.with_name(path.name + ending)
            unless_taken(parent, title, whole, lambda: then(whole))

    dialog.accepted.connect(chosen)
    dialog.open()


class _Progress(Dialog):
    def __init__(
        self, parent: QWidget, title: str, advance: Callable[[float], float | None]
    ) -> None:
        super().__init__(parent, title)
        self.bar, self._advance = QProgressBar(maximum=1000, textVisible=False), advance
        self.bar.setMinimumWidth(340)
        self.fill(label(title), self.bar)
        self._timer = QTimer(self, interval=0)
        self._timer.timeout.connect(self._go_on)
        self.finished.connect(self._timer.stop)
        self._timer.start()

    def _go_on(self) -> None:
        if (share := self._advance(_SLICE)) is None:
            self.accept()
        else:
            self.bar.setValue(int(1000 * share))


def run(
    parent: QWidget,
    title: str,
    job: Job[T],
    done: Callable[[T], object],
    failed: Callable[[InputError], object],
) -> None:
    """A job that is not over at once goes on under a progress bar, where it can be cancelled."""
    outcome: list[tuple[Callable[[Any], object], Any]] = []

    def advance(seconds: float) -> float | None:
        deadline = perf_counter() + seconds
        try:
            while True:
                share = next(job)
                if perf_counter() > deadline:
                    return share
        except StopIteration as end:
            outcome.append((done, end.value))
        except InputError as problem:
            outcome.append((failed, problem))
        except Exception as failure:
            traceback.print_exception(failure)
            outcome.append((failed, InputError(went_wrong(failure))))
        return None

    def conclude() -> None:
        job.close()
        for callback, value in outcome:
            callback(value)

    if advance(_PATIENCE) is None:
        conclude()
    else:
        progress = _Progress(parent, title, advance)
        progress.finished.connect(conclude)
        progress.open()
