"""How Chinese is set: its marks, spaces, terms, glyph shapes and columns."""

import gettext
import re
import runpy
import tomllib
import unicodedata
from functools import cache

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextLayout
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from algorithms import LEARNERS
from algorithms.core import i18n
from algorithms.core.punctuation import sentences, series
from algorithms.core.spacing import HAN, MARKS, woven
from algorithms.core.wording import Names, fill
from explorer.cli.main import main
from explorer.resources import ASSETS, use_language
from explorer.teaching.glossary import mentions
from explorer.ui import theme
from explorer.ui.drawing.breaking import fitted, unbroken
from explorer.ui.drawing.lettering import lettered
from tests.explorer.test_every_view import ROOT

UNSPACED = f"[{HAN}][A-Za-z0-9α-ωΑ-Ω]|[A-Za-z0-9α-ωΑ-Ω₀-₉²%)][{HAN}]"
OVERSPACED = f"[{HAN}] [{HAN}，。；：、]|[，。；：、] "
LATIN_MARK = f"[{HAN}][,;:?](?![^(]*[)])"
MISSET = re.compile(f"{UNSPACED}|{OVERSPACED}|{LATIN_MARK}")
TERMS = {
    "结点": "节点",
    "查准率": "精确率",
    "查全率": "召回率",
    "精度": "准确率",
    "反例": "负例|负类",
    "隐层": "隐藏层|隐含层",
    "误差逆传播": "反向传播",
    "对数几率回归": "逻辑回归|对率回归",
    "增益率": "信息增益率|增益比",
    "划分": "切分|分裂",
    "最优划分": "最佳划分",
    "包外": "袋外",
    "特征映射": "特征图",
    "海明距离": "汉明",
    "极大似然": "最大似然",
    "正则化项": "惩罚项",
    "正则化参数": "惩罚系数",
    "加权错误率": "加权误差",
    "均值向量": "质心|聚类中心|初始中心",
    "初值": "初始值",
    "点击": "单击",
}
"""The word in use, which is Zhou's where he has one, and others for the same thing."""


@pytest.fixture(autouse=True)
def chinese():
    use_language("zh")
    yield
    i18n.install(gettext.NullTranslations())


def in_chinese(value):
    """A glossary term's other names are there to be searched for, so they are left out."""
    if isinstance(value, dict):
        if isinstance(value.get("zh"), str):
            yield value["zh"]
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from in_chinese(item)


@cache
def everything_written():
    messages = runpy.run_path(str(ROOT / "packaging" / "translations.py"))["translated"]()
    texts = [m.string[0] if m.pluralizable else m.string for m in messages.values()]
    for path in ASSETS.glob("*/*.toml"):
        texts += in_chinese(tomllib.loads(path.read_text("utf-8")))
    return texts + (ROOT / "README.zh.md").read_text("utf-8").splitlines()


def test_everything_written_keeps_the_rule_for_spaces():
    texts = (re.sub(r"%\(\w+\)\w|(?<=])\(\S+?\)", "{}", text) for text in everything_written())
    assert [text for text in texts if MISSET.search(text)] == []


def test_one_term_stands_for_one_thing():
    text = "\n".join(everything_written())
    assert [term for term in TERMS if term not in text] == []
    assert re.findall("|".join(TERMS.values()), text) == []


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("x₁", "按 x₁ 划分"),
        ("纹理", "按纹理划分"),
        ("pH值", "按 pH值划分"),
        ("温度(℃)", "按温度(℃) 划分"),
        ("长 度（米）", "按长 度（米）划分"),
        ("{0}", "按 {0} 划分"),
    ],
)
def test_the_space_beside_a_field_suits_its_value_which_is_not_changed(name, said):
    assert i18n._("Split on {question}").format(question=name) == said
    assert fill("Split on {question}", {"question": name}, Names()) == said
    assert woven(["按 ", name, " 划分"]) == said


def test_lists_take_chinese_marks_but_vectors_keep_commas():
    assert fill("{r:row}", {"r": np.array([0, 4])}, Names()) == "1、5"
    assert fill("{w}", {"w": np.array([0, 4])}, Names()) == "(0, 4)"
    assert series(["色泽", "a, b"]) == "色泽、a, b"
    assert sentences(["正确。", "", "Well done.", "下一题。"]) == "正确。Well done. 下一题。"


@pytest.mark.parametrize("name", ["zhou-4.8", "li-hang-8.1", "race-two-minima", "ecoc-table"])
def test_the_steps_of_a_run_are_well_set(capsys, name):
    assert main(["trace", name, "--lang", "zh"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert [line for line in lines if MISSET.search(line)] == []


@pytest.mark.parametrize("width", [56, 80])
@pytest.mark.parametrize("command", ["", "trace", "render"])
def test_help_keeps_to_its_columns(capsys, monkeypatch, command, width):
    def columns(text):
        return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)

    monkeypatch.setenv("COLUMNS", str(width))
    with pytest.raises(SystemExit):
        main([*command.split(), "--help", "--lang", "zh"])
    lines = capsys.readouterr().out.splitlines()
    start = "ml-explorer" if command == "" else "["
    assert columns(lines[0].partition(start)[0]) == len(lines[1]) - len(lines[1].lstrip())
    assert "选项：" in lines
    assert max(map(columns, lines)) <= width
    assert not [line for line in lines if re.match(f" *(?![（“])[{MARKS}]", line)]


def test_chinese_is_drawn_in_its_simplified_shapes(open_window):
    label = open_window().window.findChild(QLabel)
    for font in (theme.font(), label.font()):
        layout = QTextLayout("直；", font)
        layout.beginLayout()
        layout.createLine()
        layout.endLayout()
        families = {run.rawFont().familyName() for run in layout.glyphRuns()}
        assert len(families) == 1
        assert not re.search("JP|KR|TC|HK", families.pop())


@pytest.mark.parametrize("sentence", ["沿负梯度方向移动。", "再平衡带来的变化。"])
def test_a_common_word_does_not_lead_to_one_method(sentence):
    assert list(mentions(sentence)) == []


def test_chinese_labels_need_no_more_height_so_a_tree_keeps_them(qapp):
    latin, han = (lettered(text, theme.LIGHT, "ink") for text in ("good (4)", "好瓜 (4)"))
    assert han.height == latin.height


def test_three_lines_of_working_keep_their_size_and_numbers_their_words(qapp):
    assert fitted("w = 1，b = 2\n间隔 0.8\n对偶 3.4，原问题 3.4", 400, 52, 13)[1] == 13
    assert " " not in unbroken("第 2 轮") + unbroken("4 个样本") + unbroken("表 1.1")


def test_the_last_character_stays_with_its_neighbour_and_in_its_term():
    written = unbroken("这就是支持向量。")
    assert written.endswith("向\N{WORD JOINER}量。")
    assert [mention.term.key for mention in mentions(written)] == ["support-vector"]


def test_numbers_may_be_typed_on_a_chinese_keyboard(open_window):
    user = open_window(LEARNERS["neural-network"](max_iter=1))
    for name, text in ("hidden_layer_sizes", "（３，2、1）"), ("alpha", "0。5"):
        entry = user.editor(name).entry
        entry.selectAll()
        entry.insert(text)  # as an input method does
        QTest.keyClick(entry, Qt.Key.Key_Return)
    assert (user.learner.hidden_layer_sizes, user.learner.alpha) == ((3, 2, 1), 0.5)


def test_the_list_of_keys_leaves_out_the_menus_alt_keys(user):
    user.keys("F1")
    titles = {label.text() for label in user.dialog.findChildren(QLabel)}
    user.dialog.reject()
    assert {"文件", "编辑"} <= titles
