"""Retakes the manual's pictures by following the tour in the real window."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import explorer
from algorithms import SVM, RandomForest
from explorer.document.generators import Recipe
from explorer.document.viewing import Viewing
from explorer.resources import ASSETS, use_language
from explorer.ui import theme

FOLDER = Path(__file__).with_name("images")


def open_window(language):
    use_language(language)
    window = explorer.show(SVM(C=3), block=False)
    window.resize(1366, 768)
    window.use_theme(theme.LIGHT)
    return window


def take(window, name, wait=500):
    """Any dialog is drawn over the middle of the dimmed window."""
    QTest.qWait(wait)
    window.presenter.flush()
    picture = window.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
    if dialog := QApplication.activeModalWidget():
        with QPainter(picture) as painter:
            painter.fillRect(picture.rect(), "#50000000")
            painter.drawPixmap(window.rect().center() - dialog.rect().center(), dialog.grab())
    image = Image.frombytes("RGBX", picture.size().toTuple(), bytes(picture.constBits()))
    image.convert("RGB").save(FOLDER / f"{name}.png", optimize=True)


def step_an_svm(window):
    moons = Recipe(shape="moons", size=70, noise=0.25)
    window.keeper.borrow(window.session.state.with_source(moons), Viewing())
    window.finish()
    moves = [k for k, step in enumerate(window.steps) if step.kind == "update"]
    window.seek(moves[len(moves) // 3])


def tour(window):
    step_an_svm(window)
    take(window, "step")
    window.teacher.show_start()
    take(window, "start", wait=10_000)

    window.teacher.open(ASSETS / "lessons" / "svm-support-vectors.toml")
    window.teacher.turn(1)
    window.finish()
    window.teacher.reader.show_me()
    take(window, "lesson", wait=1500)
    window.teacher.close_lesson()

    window.opener.open(ASSETS / "data" / "penguins.csv")
    take(window, "table", wait=1500)
    QApplication.activeModalWidget().accept()

    state = window.session.state
    state = state.with_roles(state.dataset.but(wide=False)).but(learner=SVM())
    state = state.but(points=state.points.split(0.3, 0))
    window.session.edit(state.pinned().but(learner=RandomForest(n_estimators=30)))
    window.presenter.look_as(Viewing(view="compare", options={"positive": "Chinstrap"}))
    window.finish()
    take(window, "compare", wait=4000)

    window.commands["picture"].trigger()
    take(window, "export", wait=1500)


if __name__ == "__main__":
    with TemporaryDirectory() as home:
        os.environ["ML_EXPLORER_HOME"] = home
        tour(english := open_window("en"))
        english.close()
        step_an_svm(chinese := open_window("zh"))
        take(chinese, "step-zh")
        chinese.close()
