import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QTimer
from PySide6.QtWidgets import QApplication

import explorer
from explorer.ui import theme
from tests.explorer.user import User


@pytest.fixture
def open_window(qtbot):
    """Opens windows at 1366x768 less a title bar, and checks that they leave nothing behind."""
    users = []

    def opener(*arguments):
        window = explorer.show(*arguments, block=False)
        window.resize(1366, 738)
        window.use_theme(theme.LIGHT)
        with qtbot.waitActive(window):
            window.activateWindow()
        window.finish()
        users.append(User(window))
        return users[-1]

    yield opener
    for user in reversed(users):
        trouble = user.trouble
        user.window.close()
        assert not any(timer.isActive() for timer in user.window.findChildren(QTimer))
        user.window.deleteLater()
        assert not trouble
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not QApplication.topLevelWidgets()


@pytest.fixture
def user(open_window):
    return open_window()
