"""What a reader of lessons, quizzes and lectures does in the window."""

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel

from explorer.resources import ASSETS

LESSON, QUIZ = (ASSETS / "lessons" / f"{n}.toml" for n in ("svm-support-vectors", "quiz-svm"))


def look(user):
    """Lets the player notice what has been done."""
    user.settle()
    reader = user.window.teacher.reader
    reader.watch()
    QApplication.processEvents()
    user.settle()
    return reader


def press(user, text):
    buttons = user.window.findChildren(QAbstractButton)
    user.push(next(b for b in buttons if b.isVisible() and b.text() == text))
    return user.window.teacher.reader and look(user)


def words(user):
    labels = user.window.teacher.reader.findChildren(QLabel)
    return " ".join(label.text() for label in labels if label.isVisible())


def start_screen(user, qtbot):
    user.keys("Ctrl+Home")
    screen = user.window.desk.activities["over"]
    qtbot.waitUntil(lambda: bool(screen.gallery.cards), timeout=30_000)
    return screen


def make_lecture(user):
    user.load_example("li-hang-7.1")
    user.keys("Home", "Right", "Ctrl+L")
    QTest.keyClicks(user.window.focusWidget(), "<b>A</b> {pair} ${oops}")
    user.keys("Return")
    user.load_example("lifted-circles")
    user.keys("X", "Ctrl+L", "Return", "X")
    user.choose_learner("cart")
    user.keys("Ctrl+L", "Return")
    return look(user)
