"""What the window promises for every learner and example, in every view that it offers.

Each learner meets a sample of the awkward cases, or all with ``ML_EXPLORER_EXHAUSTIVE`` set.
"""

import gettext
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from babel.messages.extract import extract_from_dir
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QMenu, QTabBar

import algorithms
from algorithms import DEMONSTRATIONS, LEARNERS
from algorithms.core import i18n
from explorer.document.dataset import Dataset
from explorer.document.state import State, for_classroom
from explorer.examples import examples
from explorer.scenes.marks import Text, flatten
from explorer.scenes.registry import views
from explorer.ui.drawing.lettering import measure
from explorer.ui.export.stills import svg
from explorer.ui.export.studio import Shot, Studio
from explorer.ui.widgets import Line
from tests.algorithms.test_contract import AWKWARD, VARIANTS
from tests.explorer.legibility import faults
from tests.support import EXHAUSTIVE, clouds, in_turn

ROOT = Path(algorithms.__file__).parent.parent
KINDS = {
    f"{kind.__module__.split('.')[1]}: {kind.__name__}": kind
    for kind in (
        *LEARNERS.values(),
        *DEMONSTRATIONS.values(),
        *(type(v.learner) for v in VARIANTS.values()),
    )
    if kind.title
}
WITH_DATA = [name for name, kind in KINDS.items() if kind().task != "demonstration"]
SYMBOLS = {"Gini", "Gain", "tanh", "sign", "argmax", "argmin", "setosa", "versicolor", "virginica"}
SYMBOLS |= {"English", "Adelie", "Chinstrap", "Gentoo", "Torgersen", "Biscoe", "Dream"}
_SHORT_RUNS = {"max_iter": 8, "n_estimators": 4}


class Shouting(gettext.NullTranslations):
    """Translates only what Babel can extract, into capitals."""

    def __init__(self):
        super().__init__()
        found = (
            e[2] for package in ("algorithms", "explorer") for e in extract_from_dir(ROOT / package)
        )
        self.known = {
            text for entry in found for text in ([entry] if isinstance(entry, str) else entry)
        }

    def gettext(self, message):
        shout = re.sub(
            r"\{.*?\}|(\w+)", lambda word: word[0].upper() if word[1] else word[0], message
        )
        return shout if message in self.known else message

    def pgettext(self, context, message):
        return self.gettext(message)

    def ngettext(self, singular, plural, count):
        return self.gettext(singular if count == 1 else plural)


@pytest.fixture(scope="module")
def catalogue():
    return Shouting()


@pytest.fixture
def shouting(catalogue):
    i18n.install(catalogue)
    yield
    i18n.install(gettext.NullTranslations())


def brief(kind):
    learner = for_classroom(kind)
    return learner.replace(**{k: v for k, v in _SHORT_RUNS.items() if k in kind.parameters()})


def drawn(user):
    texts = []
    for canvas in user.canvases:
        texts += [canvas.chart.title, *(canvas.chart.axes or ()), *canvas.legend]
        texts += [mark.text for mark in flatten(canvas.marks) if isinstance(mark, Text)]
    panel = user.window.explanation
    lines = [text for line in user.window.findChildren(Line) for text in (line.text, line.aside)]
    return [*texts, *lines, panel.heading, panel.sentence, panel.working, *panel.pseudocode]


def on_screen(user):
    window = user.window
    texts = [w.text() for kind in (QLabel, QAbstractButton) for w in window.findChildren(kind)]
    texts += [box.itemText(k) for box in window.findChildren(QComboBox) for k in range(box.count())]
    texts += [tabs.tabText(k) for tabs in window.findChildren(QTabBar) for k in range(tabs.count())]
    texts += [action.text() for menu in window.findChildren(QMenu) for action in menu.actions()]
    return texts + drawn(user)


def check(user):
    assert not user.trouble
    assert not re.findall(r".{0,30}\b(?:nan|inf)\b", " ".join(drawn(user)))


def tour(user, most=8, shared=True):
    """The first step of each kind in the learner's own views, and the last in ``shared`` ones."""
    window = user.window
    window.finish()
    firsts = list(
        {step.kind: k for k, step in reversed(list(enumerate(window.steps[:3000])))}.values()
    )
    for index in sorted({*firsts[-most:], len(window.steps) - 1}) if window.steps else ():
        window.seek(index)
        ends = EXHAUSTIVE or (shared and index == len(window.steps) - 1)
        for view in [v for v in window.linked.views if ends or v.rank < 50] or [None]:
            if view:
                window.linked.choose(view)
            window.presenter.flush()
            check(user)
            yield


def assert_nothing_clipped(user):
    window = user.window
    assert (window.width(), window.height()) == (1366, 738)
    assert window.sidebar.widget().width() <= window.sidebar.viewport().width()
    for widget in window.findChildren(QLabel):
        if widget.isVisible() and widget.text() and not widget.wordWrap():
            assert widget.sizeHint().width() <= widget.width(), widget.text()
    controls, forward = window.linked.controls, window.transport.forward
    assert forward.sizeHint().width() <= forward.width(), forward.text()
    assert controls.isHidden() or controls.layout().minimumSize().width() <= controls.width()
    for hint in (window.linked.board.hint, window.stage.board.hint):
        assert measure(hint.text, 12, False, 9999).width() <= hint.width() or not hint.isVisible()
    assert [fault for canvas in user.canvases for fault in faults(canvas)] == []


def test_views_have_names_of_their_own():
    names = [view.name for view in views() if type(view).__name__.lower() == view.name]
    assert [name for name in names if names.count(name) > 1] == []


@pytest.mark.parametrize("name", KINDS)
def test_every_word_on_screen_is_translatable(shouting, open_window, name):
    user = open_window(brief(KINDS[name]))
    for _frame in tour(user, most=4, shared=list(KINDS).index(name) % 4 == 0):
        assert set(re.findall(r"[A-Za-z][a-z]{3,}", " ".join(on_screen(user)))) <= SYMBOLS


@pytest.mark.parametrize("name", KINDS)
def test_nothing_is_clipped_at_1366_by_768_and_every_view_exports_as_vectors(open_window, name):
    user = open_window(brief(KINDS[name]))
    assert len([assert_nothing_clipped(user) for _frame in tour(user)]) >= 2
    user.window.seek(len(user.window.steps) // 2)
    for view in (view for view in user.window.linked.views if EXHAUSTIVE or view.rank < 50):
        viewing = user.window.presenter.viewing._replace(view=view.name)
        subject = "all" if view is user.window.linked.views[0] else "linked"
        with Studio(Shot(user.window.session.training, viewing, subject)) as studio:
            picture = ElementTree.fromstring(svg(studio, studio.index))
        tags = {element.tag.rpartition("}")[2] for element in picture.iter()}
        assert "text" in tags
        assert "image" not in tags
        assert not re.findall(r"(?i)\b(?:click|drag|scroll)\b.{0,30}", " ".join(picture.itertext()))


@pytest.mark.parametrize("name", examples())
def test_an_example_trains_to_its_end_and_fits_the_screen(user, name):
    user.load_example(name)
    assert user.window.session.training.failure is None
    assert user.window.linked.wanted in ("", user.window.linked.view.name)
    check(user)
    assert_nothing_clipped(user)
    for _frame in tour(user) if EXHAUSTIVE else ():
        assert_nothing_clipped(user)


@pytest.mark.parametrize(("name", "case"), in_turn(WITH_DATA, AWKWARD))
def test_awkward_data_is_drawn_in_every_view(open_window, name, case):
    user = open_window(learner := brief(KINDS[name]))
    user.window.session.edit(State.of(Dataset.placed(*AWKWARD[case]), learner))
    user.settle()
    user.hover(user.plane.view.centre)
    assert list(tour(user, most=2)) or user.notice


@pytest.mark.parametrize("name", sorted(set(KINDS) - set(WITH_DATA)))
def test_a_demonstration_needs_no_data(user, name):
    user.window.session.edit(State.of(Dataset.placed(np.empty((0, 2))), KINDS[name]()))
    assert list(tour(user, most=1))


@pytest.mark.parametrize(("name", "features"), in_turn(WITH_DATA, [1, 2, 4]))
def test_any_number_of_features_with_gaps_held_out_rows_and_standardising(
    open_window, name, features
):
    learner, (X, y) = brief(KINDS[name]), clouds(0, 45, features, classes=3)
    y = X.sum(axis=1) + y if learner.task == "regression" else np.array(["a", "b", "c"])[y]
    X[1, 0] = np.nan
    user = open_window(learner, 10 * X + 50, y)
    session = user.window.session
    session.edit(session.state.but(points=user.points.split(0.2, 0.2), standardise=True))
    user.plane.select([4])
    assert list(tour(user, most=3)) or user.notice
