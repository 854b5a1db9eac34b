"""Reads numbers as they are printed, and works out printed sums as a calculator would."""

import ast
import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np

_RAISED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−", "-0123456789-")
_NUMBER = re.compile(r"(\d+(?:,\d{3})*(?:\.\d+)?)(?:×10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+))?(%?)|∞")
_FUNCTIONS = {
    "ln": np.log,
    "lg": np.log2,
    "exp": np.exp,
    "sqrt": np.sqrt,
    "floor": np.floor,
    "sign": np.sign,
    "abs": np.abs,
    "min": min,
    "max": max,
    "σ": lambda z: 1 / (1 + np.exp(-z)),
    "π": np.pi,
}
_SPELLINGS = {
    r", …\)": ")",
    r"\|([^|]+)\|": r"abs(\1)",
    r"log₂": "lg",
    r"(ln |lg |√)(n\[\d+\])": r"\1(\2)",
    r"½ ?": "(1/2) ",
    r"([\])]) ?(?=ln|lg|π|\()": r"\1*",
    r"\+ ε\)": "+ 1e-8)",
    r"√": "sqrt",
    r"⌊(.*)⌋": r"floor(\1)",
    r"[⁰¹²³⁴⁵⁶⁷⁸⁹]+": lambda power: f"**{power[0].translate(_RAISED)}",
    r"\^": "**",
    r"[×⊙]": "*",
    r"\)·\(": ")@(",
    r"·": "*",
    r"−": "-",
}


class Printed(NamedTuple):
    value: float
    slack: float
    """Half a unit of the last figure. Trailing zeros are not printed, so there are at least 4."""

    def covers(self, exact, dust=1e-11):
        return self.value == exact or abs(self.value - exact) <= self.slack * 1.0001 + dust


def _read(match):
    if match[0] == "∞":
        return Printed(np.inf, 0)
    digits, exponent, percent = match[1].replace(",", ""), match[2] or "⁰", match[3]
    value = float(f"{digits}e{exponent.translate(_RAISED)}") / (100 if percent else 1)
    figures = max(len(digits.replace(".", "").lstrip("0")), 3 if percent else 4)
    return Printed(value, value and 10 ** (np.floor(np.log10(value)) - figures + 1) / 2)


def numbers_in(text):
    """A minus sign belongs to the number that it touches."""
    return [
        _read(m)._replace(value=-_read(m).value) if text[: m.start()].endswith("−") else _read(m)
        for m in _NUMBER.finditer(text)
    ]


class _Vectors(ast.NodeTransformer):
    def visit_Tuple(self, node):
        return ast.Call(ast.Name("vector", ast.Load()), [self.generic_visit(node)], [])


def evaluate(text, symbols):
    """The value, and how far the rounding of its figures could move it. ``None`` for words."""
    if "·" in text and "…" in text:
        return None
    for name in sorted(symbols, key=len, reverse=True):
        text = re.sub(rf"(?<![\w⁻√]){re.escape(name)}(?![\w(̂])", f"({symbols[name]})", text)
    figures = [_read(match) for match in _NUMBER.finditer(text)]
    places = iter(range(len(figures)))
    text = _NUMBER.sub(lambda _match: f"n[{next(places)}]", text)
    for pattern, python in _SPELLINGS.items():
        text = re.sub(pattern, python, text)
    values = np.array([figure.value for figure in figures])
    try:
        tree = ast.fix_missing_locations(_Vectors().visit(ast.parse(text.strip(), mode="eval")))
        code, names = compile(tree, "working", "eval"), _FUNCTIONS | {"vector": np.array}
        with np.errstate(all="ignore"):
            value = np.asarray(eval(code, names, {"n": values}), float)
            nudged = values + np.diag([figure.slack for figure in figures])
            moves = [eval(code, names, {"n": n}) - value for n in nudged]
    except (SyntaxError, NameError, TypeError):
        return None
    return value, np.nansum(np.abs(moves), axis=0)


def equations(working):
    """The sides of each chain of equals signs."""
    for statement in re.split(
        r"\n|,  +|[;；] *(?:[^\W\d]+ (?=\d))?|, (?=[^,=]*: )", re.sub(r"\n *=", " =", working)
    ):
        sides = re.sub(r"^[^=]*: +", "", statement)
        first, *others = sides.split(" = ")
        yield [first.removeprefix("p > "), *(side.partition(" ≤ ")[0] for side in others)]


def assert_adds_up(working):
    """Returns how many equals signs stood between two things that could be worked out."""
    symbols, count = {}, 0
    for sides in equations(working):
        known = [(side, found) for side in sides if (found := evaluate(side, symbols))]
        for side in sides:
            bare = side.count("(") == side.count(")") and not re.search(
                r"[^\W\d⁰¹²³⁴⁵⁶⁷⁸⁹]|[…→*∅<>\[]", side
            )
            assert len(sides) == 1 or not bare or side in dict(known), f"cannot read {side}"
        for (left, (one, slack)), (right, (other, more)) in pairwise(known):
            with np.errstate(invalid="ignore"):
                near = np.abs(one - other) <= 1.1 * (slack + more) + 1e-11
            assert np.all(near | (one == other)), f"{left} is {one}, not {right}, in\n{working}"
            count += 1
        if known and sides[0] != known[0][0]:
            symbols[re.sub(r"\(θ \+ βv\)", "", sides[0]).strip()] = known[-1][0]
    return count
