"""Quizzes in the real window."""

import pytest
from PySide6.QtTest import QTest

from explorer.teaching import script
from tests.explorer.reading import QUIZ, look, press, words


def test_a_quiz_keeps_its_marks_and_retries_the_mistakes(open_window):
    user = open_window()
    before = user.points
    user.window.opener.open(QUIZ)
    reader = look(user)
    assert not user.plane.isVisible()
    for typed, said in (("half", "Type a number"), ("0.5", "2 numbers"), ("1/2, 0.50", "Right.")):
        reader.view.form.entry.setText(typed)
        user.keys("Return")
        assert said in words(user)
    user.keys("Return")
    QTest.keyClicks(look(user).view.form.entry, "1.414")
    user.keys("Return")
    assert "The answer is 2.828." in words(user)
    assert user.points is before
    press(user, "Open the live example")
    assert user.plane.isVisible()
    assert user.step.values["width"] == pytest.approx(8**0.5)
    user.window.close()

    user = open_window()
    user.window.opener.open(QUIZ)
    look(user)
    reader = press(user, "Answer those I skipped")
    assert reader.index == 2
    user.keys("1", "Return")
    reader.go(len(reader.order))
    assert f"2 of {len(reader.script.pages)} right" in words(user)
    press(user, "Retry my mistakes")
    assert reader.order == [1]
    QTest.keyClicks(reader.view.form.entry, "2.83")
    user.keys("Return")
    assert "Give 3 decimals" in words(user)
    reader.retry([1])
    QTest.keyClicks(look(user).view.form.entry, "2.829")
    user.keys("Return")
    assert reader.progress.having(False) == []


def test_a_question_with_a_figure_needs_every_right_choice(user, tmp_path):
    (path := tmp_path / "mine.toml").write_text(
        f'format = "{script.FORMAT}"\nversion = 1\nkind = "quiz"\ntitle = "t"\n[[page]]\n'
        'setup = { example = "li-hang-7.1", step = 0 }\nfigure = true\nformula = "a^2"\n'
        'choices = [1, { text = "2", why = "It is outside." }, 3]\nanswer = [1, 3]\n'
    )
    user.window.opener.open(path)
    reader = look(user)
    assert not reader.view.exhibits[0].pixmap().isNull()
    user.keys("1", "2", "3", "Return")
    assert "Not quite. It is outside." in words(user)
    for picks, right in (("1", False), ("13", True)):
        reader.retry([0])
        user.keys(*picks, "Return")
        assert reader.progress[0] is right


def test_a_quiz_is_worked_by_keys_and_reopens_on_its_mistakes(user):
    user.window.opener.open(QUIZ)
    size, reader = user.window.size(), look(user)
    reader.view.form.entry.setText("1, 1")
    user.keys("Return", "PgDown")
    assert reader.place == 1
    user.window.opener.open(QUIZ)
    look(user)
    reader = press(user, "Retry my mistakes")
    reader.view.form.entry.setText("1/2, 1/2")
    user.keys("Return")
    press(user, "Open the live example")
    assert user.window.size() == size
