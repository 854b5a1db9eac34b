"""Opens a window, in a running Qt application or a new one."""

import sys
import weakref
from functools import partial
from time import perf_counter
from types import TracebackType

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from algorithms.core import i18n
from explorer.document.renaming import given_names, renamed
from explorer.document.state import State
from explorer.resources import use_language
from explorer.ui import language, preferences
from explorer.ui.window import Window

_open: set[Window] = set()
"""Keeps windows alive for a caller who drops the reference."""


def _keep(window: Window) -> None:
    """Until it closes, hold the window and have it report what its event handlers raise."""
    previous, held = sys.excepthook, weakref.ref(window)  # a later hook may keep this one alive

    def hook(kind: type[BaseException], value: BaseException, trace: TracebackType | None) -> None:
        if (alive := held()) in _open and alive and isinstance(value, Exception | SystemExit):
            alive.report(value)
        previous(kind, value, trace)

    def release() -> None:
        _open.discard(window)
        if sys.excepthook is hook:
            sys.excepthook = previous

    _open.add(window)
    sys.excepthook = hook
    window.closed.connect(release)


def launch(state: State, at_start: bool = False) -> Window:
    """With ``at_start`` the start screen is the first thing painted."""
    if QApplication.instance() is None:
        QApplication(["ml-explorer"])
        QApplication.setStyle("Fusion")
    complaint = language.settle()
    window = Window(state)
    _keep(window)
    window.language_chosen.connect(partial(_switch, window))
    if complaint:
        window.stage.alert(complaint)
    if at_start and not complaint:
        window.teacher.show_start()
    window.show()
    window.presenter.flush()
    deadline = perf_counter() + 2
    while (
        window.isVisible() and not window.windowHandle().isExposed() and perf_counter() < deadline
    ):
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    window.presenter.flush()
    QTimer.singleShot(0, window, window.start_typesetting)
    return window


def _switch(old: Window, code: str) -> None:
    """A window is built in one language, so another takes over its work, history and place."""
    if code == i18n.language():
        return
    document, viewing, before = (
        old.session.document,
        old.presenter.viewing,
        given_names(old.session.state),
    )
    use_language(code)
    if complaint := language.settle():
        old.stage.alert(complaint)
        return
    preferences.store("language", code)
    words = dict(zip(before, given_names(document.state), strict=True))
    at_start = "over" in old.desk.activities and not old.teacher.reader
    old.remember_layout()
    rename = partial(renamed, words=words)
    old.successor = new = launch(rename(document.state), at_start)
    new.session.document.past = [rename(state) for state in document.past]
    new.keeper.take_over(old.keeper, rename)
    new.presenter.look_as(viewing)
    new.teacher.take_over(old.teacher)
    old.close()
    new.follow_document()


def share_with_ipython() -> None:
    """Have IPython, if this is it, run Qt's events while it waits at the prompt."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is not None and not getattr(shell, "active_eventloop", None):
        shell.enable_gui("qt")


def wait_until_closed(window: Window) -> None:
    """Along with any window that takes its place."""
    waiting: Window | None = window
    while waiting:
        loop = QEventLoop()
        waiting.closed.connect(loop.quit)
        if waiting.isVisible():
            loop.exec()
        waiting = waiting.successor
