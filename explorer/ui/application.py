"""Opens a window, in a running Qt application or a new one."""

import sys
from time import perf_counter
from types import TracebackType

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from explorer.document.state import State
from explorer.ui.window import Window

_open: list[Window] = []
"""Keeps windows alive for a caller who drops the reference."""


def _watch_for_exceptions(window: Window) -> None:
    """Qt hands an exception in an event handler to ``sys.excepthook``."""
    previous = sys.excepthook

    def hook(kind: type[BaseException], value: BaseException, trace: TracebackType | None) -> None:
        if window in _open and isinstance(value, Exception):
            window.report(value)
        previous(kind, value, trace)

    def unhook() -> None:
        if sys.excepthook is hook:
            sys.excepthook = previous

    sys.excepthook = hook
    window.closed.connect(unhook)


def launch(state: State, block: bool) -> Window:
    if QApplication.instance() is None:
        QApplication(["ml-explorer"])
        QApplication.setStyle("Fusion")
    window = Window(state)
    _open.append(window)
    window.closed.connect(lambda: window in _open and _open.remove(window))
    _watch_for_exceptions(window)
    window.show()
    window.presenter.flush()
    deadline = perf_counter() + 2
    while not window.windowHandle().isExposed() and perf_counter() < deadline:
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    window.presenter.flush()
    QTimer.singleShot(0, window, window.start_typesetting)
    if block:
        loop = QEventLoop()
        window.closed.connect(loop.quit)
        loop.exec()
    return window
