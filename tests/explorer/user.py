"""Works a real window with mouse and key events, and reads what it shows."""

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit, QToolButton

from algorithms.core.i18n import _
from explorer.examples import examples
from explorer.scenes.marks import Text, flatten
from explorer.ui import theme

LEFT, RIGHT, MIDDLE = (
    Qt.MouseButton.LeftButton,
    Qt.MouseButton.RightButton,
    Qt.MouseButton.MiddleButton,
)

WENT_WRONG = "Something went wrong, but your work is safe. {kind}: {message}"


class User:
    def __init__(self, window):
        self.window, self.plane = window, window.plane

    @property
    def points(self):
        return self.window.session.state.points

    @property
    def learner(self):
        return self.window.session.state.learner

    @property
    def index(self):
        return self.window.session.training.timeline.index

    @property
    def step(self):
        return self.window.steps[self.index]

    @property
    def charts(self):
        return self.window.linked.board.canvases

    @property
    def notice(self):
        notice = self.window.stage.notice
        return notice.text.text() if notice.isVisible() else ""

    @property
    def trouble(self):
        return self.notice if _(WENT_WRONG).partition("{")[0] in self.notice else ""

    def settle(self):
        self.window.session.train_to(None)
        self.window.player.settle()
        self.window.presenter.flush()

    def _at(self, canvas, xy):
        canvas = canvas or self.plane
        return canvas.viewport(), canvas.position_of(*xy).toPoint()

    def click(self, xy, button=LEFT, canvas=None):
        widget, position = self._at(canvas, xy)
        QTest.mouseClick(widget, button, pos=position)
        self.settle()

    def hover(self, xy, canvas=None):
        widget, position = self._at(canvas, xy)
        for place in (position + QPoint(1, 0), position):  # Qt drops a move to the same place
            QTest.mouseMove(self.window.windowHandle(), widget.mapTo(self.window, place))
        self.settle()

    def drag(self, *path, button=LEFT, canvas=None, each=lambda: None):
        places = [self._at(canvas, xy) for xy in path]
        widget = places[0][0]
        QTest.mousePress(widget, button, pos=places[0][1])
        for _widget, position in places[1:]:
            QTest.mouseMove(widget, position)
            self.settle()
            each()
        QTest.mouseRelease(widget, button, pos=places[-1][1])
        self.settle()

    def scroll(self, xy, notches, canvas=None):
        widget, at = self._at(canvas, xy)
        turn = QPoint(0, 120 * notches)
        QApplication.sendEvent(
            widget,
            QWheelEvent(
                QPointF(at),
                QPointF(widget.mapToGlobal(at)),
                QPoint(),
                turn,
                Qt.MouseButton.NoButton,
                Qt.KeyboardModifier.NoModifier,
                Qt.ScrollPhase.NoScrollPhase,
                False,
            ),
        )
        self.settle()

    def keys(self, *names):
        for name in names:
            QTest.keySequence(self.window.focusWidget() or self.window, QKeySequence(name))
            self.settle()

    def push(self, button):
        """A widget, or the name of the command that a tool button runs."""
        if isinstance(button, str):
            action = self.window.commands[button]
            button = next(
                b for b in self.window.findChildren(QToolButton) if b.defaultAction() is action
            )
        assert button.isVisible()
        QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))
        self.settle()

    def pick(self, menu, text):
        assert menu.isVisible()
        menu.showPopup()
        view = menu.view()
        view.setCurrentIndex(menu.model().index(menu.findText(text), 0))
        QTest.keyClick(view, Qt.Key.Key_Return)
        assert menu.currentText() == text
        self._come_back()

    def _come_back(self):
        self.window.activateWindow()
        QApplication.processEvents()
        self.plane.setFocus()
        self.settle()

    def choose_learner(self, words):
        catalogue = self.window.learner_panel.catalogue
        catalogue.popup(self.window.pos())
        QTest.keyClicks(catalogue.search, words)
        QTest.keyClick(catalogue.search, Qt.Key.Key_Return)
        self._come_back()

    def choose_data(self, title):
        self.pick(self.window.data_panel.presets, title)

    def editor(self, name):
        forms = (
            self.window.learner_panel.form,
            self.window.data_panel.recipe,
            self.window.data_panel.split,
        )
        for form in forms:
            if name in form.editors and form.more.isVisible() and not form.more.isChecked():
                form.more.click()
        return next(
            form.editors[name]
            for form in forms
            if name in form.editors and form.editors[name].isVisible()
        )

    def enter(self, name, text):
        entry = self.editor(name).entry
        entry.setFocus()
        entry.selectAll()
        QTest.keyClicks(entry, str(text))
        QTest.keyClick(entry, Qt.Key.Key_Return)
        self.settle()

    def open_tab(self, title):
        """By its tab, or from the menu of those that do not fit."""
        tabs, menu = self.window.linked.tabs, self.window.linked.more.menu()
        titles = [tabs.tabText(k) for k in range(tabs.count())]
        if title in titles:
            QTest.mouseClick(tabs, LEFT, pos=tabs.tabRect(titles.index(title)).center())
        else:
            self.choose_from(menu, title)
        self.settle()

    def choose_from(self, menu, title):
        menu.popup(self.window.pos())
        action = next(action for action in menu.actions() if action.text() == title)
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
        self._come_back()

    @property
    def dialog(self):
        """The one in front."""
        return next((d for d in reversed(self.window.findChildren(QDialog)) if d.isVisible()), None)

    def answer(self, text):
        QApplication.processEvents()
        QTest.mouseClick(next(b for b in self.dialog.buttons.buttons() if b.text() == text), LEFT)
        self._wait_for_jobs()

    def name_file(self, path):
        self.dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        QTest.keyClick(self.dialog.findChild(QLineEdit, "fileNameEdit"), Qt.Key.Key_Return)
        self._wait_for_jobs()

    def _wait_for_jobs(self):
        while hasattr(self.dialog, "bar"):
            QTest.qWait(5)
        if not self.dialog and self.window.isVisible():
            self.window.activateWindow()
            QApplication.processEvents()
            self.settle()

    def load_example(self, name):
        """Giving up any unsaved work."""
        self.window.open_example(examples()[name])
        while self.dialog:
            self.answer(_("Don't save"))
        self.settle()

    def control(self, name):
        """A list, slider or button above the linked view."""
        widget = self.window.linked.controls.widgets[name]
        return getattr(widget, "slider", widget)

    @property
    def centre(self):
        """The charts that stand in the plane's place."""
        return self.window.stage.board.canvases

    @property
    def canvases(self):
        """Every one on show."""
        return [canvas for canvas in (self.plane, *self.centre, *self.charts) if canvas.isVisible()]

    def texts(self, canvas=None):
        return [m.text for m in flatten((canvas or self.plane).marks) if isinstance(m, Text)]

    def marks(self, label, canvas=None):
        return [
            mark for mark in flatten((canvas or self.plane).marks) if mark.label.startswith(label)
        ]

    def mark(self, label, canvas=None):
        (mark,) = self.marks(label, canvas)
        return mark

    def picture(self):
        return self.window.grab().toImage()

    def colour_at(self, xy):
        """The pixel painted at a place on the plane."""
        widget, position = self._at(None, xy)
        return np.array(theme.rgb(widget.grab().toImage().pixelColor(position)))

    def shows(self, xy, tone, strength=1.0):
        return (
            np.abs(self.colour_at(xy) - theme.rgb(theme.current().tint(tone, strength))).max() <= 3
        )


def of_type(canvas, kind):
    return [mark for mark in flatten(canvas.marks) if isinstance(mark, kind)]
