"""Simplified Chinese: the catalogues, the command line, and the window."""

import gettext
import re
import runpy
from string import Formatter

import pytest
from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QAbstractButton, QLabel, QMenu, QTabBar

from algorithms.core import i18n
from algorithms.core.wording import counted
from explorer.cli.main import main
from explorer.resources import use_language
from explorer.teaching import library
from explorer.ui import language
from tests.explorer.test_every_view import (
    KINDS,
    ROOT,
    SYMBOLS,
    assert_nothing_clipped,
    brief,
    drawn,
    tour,
)
from tests.explorer.user import User
from tests.support import EXHAUSTIVE

HAN = re.compile("[一-鿿]")
CITATION = re.compile(r"Anscombe,|Fawcett|Gorman|Mazur")
KEPT = SYMBOLS | {"Boost", "Boosting", "Bagging", "Sigmoid", "Adam", "Nesterov", "Voronoi", "Gram"}
KEPT |= {"Anscombe", "Fisher", "Friedman", "Nemenyi", "Novikoff", "Huber", "hinge"}
"""Names that Chinese textbooks leave in Latin letters."""


@pytest.fixture(autouse=True)
def back_to_english(qapp):
    yield
    i18n.install(gettext.NullTranslations())
    language.settle()


def fields(text):
    return {(name, spec) for _text, name, spec, _how in Formatter().parse(text) if name is not None}


def test_every_message_is_translated_and_compiled_with_its_placeholders():
    tool = runpy.run_path(str(ROOT / "packaging" / "translations.py"))
    known = tool["translated"]()
    keys = [tool["_key"](message) for group in tool["in_source"]().values() for message in group]
    assert [key for key in keys if key not in known] == []
    use_language("zh")
    for context, text in keys:
        message = known[context, text]
        if message.pluralizable:
            written, compiled = message.string[0], i18n.ngettext(*message.id, 2)
        else:
            written, compiled = message.string, i18n._(i18n.N_(text, context or ""))
        assert compiled == written, "run packaging/translations.py"
        assert fields(written) == fields(text), text


def test_counts_and_words_with_two_meanings():
    use_language("zh")
    assert counted(3, "points") == "3 个样本"
    assert (i18n._("hard"), i18n._(i18n.N_("hard", "margin"))) == ("硬滑", "硬间隔")


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        ("list", 0, "对数几率回归"),
        ("trace id3 watermelon-2.0", 0, "最优属性是纹理"),
        ("trace id3 nowhere", 1, "没有名为“nowhere”的文件"),
    ],
)
def test_the_command_line(capsys, words, status, said):
    assert main([*words.split(), "--lang", "zh"]) == status
    assert said in "".join(capsys.readouterr())


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("trace --help", "用法：ml-explorer trace [-h]"),
        ("render id3", "缺少必需的参数：-o"),
        ("trace id3 --level x", "'x' 不是有效的 int 值"),
    ],
)
def test_the_parser_speaks_chinese_too(capsys, words, said):
    with pytest.raises(SystemExit):
        main([*words.split(), "--lang", "zh"])
    assert said in "".join(capsys.readouterr())


def test_a_rendered_page_declares_its_language(tmp_path):
    page = tmp_path / "page.html"
    words = ["render", "perceptron", "li-hang", "--most", "2", "--lang", "zh"]
    assert main([*words, "-o", str(page)]) == 0
    assert '<html lang="zh">' in page.read_text(encoding="utf-8")
    assert "感知机" in page.read_text(encoding="utf-8")


@pytest.mark.parametrize(("name", "code"), [("zh_CN.UTF-8", "zh"), ("fr_FR", "en")])
def test_it_follows_the_system(monkeypatch, name, code):
    monkeypatch.setenv("LANGUAGE", name)
    assert language.preferred() == code


def test_without_a_font_it_stays_english_and_names_one(monkeypatch):
    monkeypatch.setattr(language, "has_font", lambda code: code != "zh")
    use_language("zh")
    assert "Noto Sans CJK" in language.settle()
    assert i18n.language() == "en"


@pytest.fixture
def switch(user, qtbot):
    def to_chinese():
        old = user.window
        action = old.commands["language zh"]
        menu = next(menu for menu in old.findChildren(QMenu) if action in menu.actions())
        user.choose_from(menu, "简体中文")
        qtbot.waitUntil(lambda: old.successor is not None)
        old.successor.session.train_to(None)
        old.successor.presenter.flush()
        return User(old.successor)

    yield to_chinese
    if new := user.window.successor:
        new.close()
        new.deleteLater()


def test_replaced_points_are_still_asked_about_after_the_switch(user, switch):
    user.click((0.1, 0.1))
    count = len(user.window.session.state.points)
    user.choose_data("Circles")
    after = switch()
    after.window.windowHandle().close()
    after.answer("找回数据")
    assert len(after.window.session.state.points) == count
    assert after.window.keeper.unsaved


def test_the_menu_switches_and_keeps_data_history_and_step(user, switch):
    before = len(user.points)
    user.click(user.plane.view.centre)
    user.window.finish()
    assert len(user.window.steps) > 3, "the step to keep must not be the last"
    user.window.seek(2)
    new = switch()
    assert (len(new.points), new.index) == (before + 1, 2)
    assert HAN.search(new.window.explanation.sentence)
    assert QCoreApplication.translate("QPlatformTheme", "Cancel") == "取消"
    assert language.preferred() == "zh"
    new.window.commands["undo"].trigger()
    assert len(new.points) == before


def test_an_open_lesson_keeps_its_page(user, switch):
    user.window.teacher.open(library.shipped()[0])
    user.window.teacher.reader.go(1)
    assert switch().window.teacher.reader.place == 1


@pytest.mark.parametrize("name", list(KINDS)[:: 1 if EXHAUSTIVE else 12])
def test_nothing_is_clipped(open_window, name):
    use_language("zh")
    user = open_window(brief(KINDS[name]))
    assert i18n.language() == "zh"
    assert [assert_nothing_clipped(user) for _frame in tour(user, most=2, shared=False)]


def english_on_show(user):
    window = user.window
    widgets = [w for kind in (QLabel, QAbstractButton) for w in window.findChildren(kind)]
    texts = [widget.text() for widget in widgets if widget.isVisible()]
    texts += [tabs.tabText(k) for tabs in window.findChildren(QTabBar) for k in range(tabs.count())]
    texts += [] if window.teacher.reader.covering else drawn(user)
    plain = re.sub(r"<[^>]*>|&\w+;", "", " ".join(t for t in texts if not CITATION.search(t)))
    return set(re.findall(r"[A-Za-z][a-z]{3,}", plain)) - KEPT


@pytest.mark.parametrize("code", ["zh", "en"])
@pytest.mark.parametrize(
    "path", library.shipped()[:: 1 if EXHAUSTIVE else 26], ids=lambda p: p.stem
)
def test_every_page_fits_and_is_in_one_language(open_window, qapp, path, code):
    use_language(code)
    user = open_window()
    window = user.window
    window.teacher.open(path)
    reader = window.teacher.reader

    def inspect():
        window.session.train_to(None)
        reader.watch()
        qapp.processEvents()
        window.presenter.flush()
        assert_nothing_clipped(user)
        view, scroller, place = reader.view, reader.scroller, reader.place
        assert view.minimumSizeHint().width() <= scroller.viewport().width(), place
        assert not scroller.verticalScrollBar().maximum(), place
        assert bool(HAN.search(view.text.text())) == (code == "zh"), place
        assert code == "en" or not english_on_show(user), place

    for place in reader.order:
        reader.go(place)
        inspect()
        if reader.view.page.until:
            reader.show_me()
        elif reader.view.form:
            reader.view.conclude(False, reader.view.form.reveal())
            reader.refresh()
        inspect()
