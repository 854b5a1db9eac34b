"""The question sheet and the answer sheet: two HTML pages that need nothing else."""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from pathlib import Path

import numpy as np

from algorithms.core.i18n import _, language, pgettext
from algorithms.core.punctuation import clauses, labelled, series
from algorithms.core.wording import Precise, counted, number
from algorithms.trees import rules
from algorithms.trees.nodes import Stop
from explorer.files.disk import replacing
from explorer.files.jobs import Job
from explorer.resources import ASSETS
from explorer.teaching.homework.assignment import Solution
from explorer.teaching.homework.conventions import conventions, steps, task
from explorer.teaching.homework.working import Sum, Working

_FRACTION = re.compile(r"([\d.]+)/([\d.]+)(?![\d.]|×10)")
_MOST_THRESHOLDS, _ACROSS, _MOST_LISTED = 40, 12, 60


class Html(str):
    """Markup made here. Any other text is escaped."""

    __slots__ = ()


def _joined(parts: Iterable[object]) -> Html:
    return Html("".join(p if isinstance(p, Html) else escape(str(p)) for p in parts))


def tag(name: str, *parts: object) -> Html:
    """``name`` may end in a dot and a class."""
    name, _dot, role = name.partition(".")
    opening = f'{name} class="{role}"' if role else name
    return Html(f"<{opening}>{_joined(parts)}</{name}>" + "\n" * (name in ("p", "tr", "li")))


def _table(role: str, headers: Sequence[object], rows: Iterable[Sequence[object]]) -> Html:
    head = tag("thead", tag("tr", *(tag("th", cell) for cell in headers)))
    return tag(f"table.{role}", head, *(tag("tr", *(tag("td", c) for c in row)) for row in rows))


def _stacked(arithmetic: str) -> Html:
    stack = r'<span class="over"><span>\1</span><i>/</i><span>\2</span></span>'
    return Html(_FRACTION.sub(stack, escape(re.sub(r"log₂\(([^)]*)\)", r"log₂ \1", arithmetic))))


def _sum(line: Sum, named: bool = True) -> Html:
    worked = [_stacked(line.arithmetic), " = "] * bool(line.arithmetic)
    return _joined([*[line.name, " = "] * named, *worked, tag("b", line.shown)])


def _data(solution: Solution) -> Iterator[Html]:
    problem = solution.training.problem
    dataset, held = problem.dataset, int(problem.usable.sum()) - len(problem.rows)
    columns = [dataset.columns[k] for k in (*problem.features, *problem.targets)]
    notes = [dataset.credit, counted(len(problem.rows), "rows"), *problem.omissions]
    notes += [_("{count} held out and not shown").format(count=counted(held, "rows"))] * (held > 0)
    yield tag("h2", dataset.title or _("Data"))
    yield tag("p.note", " · ".join(filter(None, notes)))
    rows = ([row + 1, *(c.text(row) or "?" for c in columns)] for row in problem.rows.tolist())
    yield _table("data", ["#", *(column.name for column in columns)], rows)
    for column in columns[:-1]:
        seen = np.unique(column.cells[problem.rows][~column.missing[problem.rows]])
        if column.values and (column.ordered or len(seen) < len(column.values)):
            values = (" < ".join if column.ordered else series)(map(str, column.values))
            said = _("The values of {column} are: {values}.")
            yield tag("p.note", said.format(column=column.name, values=values))


def _conventions(solutions: Sequence[Solution]) -> Iterator[Html]:
    """One that holds for only some of the methods names them."""
    each = {solution.method: conventions(solution) for solution in solutions}
    items = []
    every = dict.fromkeys(text for texts in each.values() for text in texts)
    for text in sorted(
        every, key=lambda t: min(ts.index(t) / len(ts) for ts in each.values() if t in ts)
    ):
        users = [method for method, texts in each.items() if text in texts]
        items.append(
            tag("li", *[tag("b", labelled(series(users), ""))] * (len(users) < len(each)), text)
        )
    yield tag("h2", _("Conventions"))
    yield tag("ul.conventions", *items)


def _blanks(solution: Solution) -> Html:
    root = solution.working(0)
    rows = [[title, *[""] * len(root.unused)] for title in root.titles]
    if any(map(root.numeric, root.unused)):
        rows.insert(
            0,
            [pgettext("tree", "Threshold"), *("" if root.numeric(k) else "–" for k in root.unused)],
        )
    return _table("blanks", [_("At the root"), *map(root.name, root.unused)], rows)


def _thresholds(work: Working, feature: int) -> Iterator[Html]:
    thresholds, gains, best = work.thresholds(feature)
    gap = float(np.diff(thresholds).min(initial=np.inf))
    cuts = [number(Precise.within(t, min(gap, abs(t) / 1000))) for t in thresholds.tolist()]
    scores = work.impurity.value - gains if work.by_index else gains
    cells = [tag("b" if on else "span", work.show(s)) for s, on in zip(scores, best, strict=True)]
    if len(cuts) > _MOST_THRESHOLDS:
        yield tag("p.note", _("The best of {count} thresholds:").format(count=len(cuts)))
    for first in range(0, len(cuts) * (len(cuts) <= _MOST_THRESHOLDS), _ACROSS):
        part = slice(first, first + _ACROSS)
        yield _table(
            "cuts", [pgettext("tree", "Threshold"), *cuts[part]], [[work.titles[0], *cells[part]]]
        )
    if best.sum() > 1:
        said = _("Tie between the thresholds {thresholds}. Any is right; the lowest is taken here.")
        yield tag("p.tie", said.format(thresholds=series(np.array(cuts)[best])))


def _feature(work: Working, feature: int, classes: list[str]) -> Html:
    trial, parts = work.trials[feature], [tag("h4", work.name(feature))]
    if work.numeric(feature):
        parts += _thresholds(work, feature)
    branches = [(work.branch(feature, k), counts) for k, counts in enumerate(trial.branches.T)]
    if trial.rho < 1:
        branches.insert(0, (_("all rows that have a value"), trial.known))
    rows = [
        [name, *map(number, counts), _sum(work.impurity_of(counts), False) if counts.any() else "–"]
        for name, counts in branches
    ]
    parts.append(_table("branches", [_("Branch"), *classes, work.impurity.title], rows))
    role = "div.feature" + " wide" * work.numeric(feature)
    return tag(role, *parts, *(tag("p", _sum(line)) for line in work.scores(feature)))


def _members(work: Working) -> str:
    survey, listed = work.survey, []
    for row, share in zip(survey.rows[:_MOST_LISTED], survey.fractions, strict=False):
        listed.append(str(work.names.row(row)) + f" (×{work.show(share)})" * bool(share < 1))
    return series(listed + ["…"] * (len(survey.rows) > _MOST_LISTED))


def _node(solution: Solution, node: int) -> Iterator[Html]:
    work, classes = solution.working(node), [str(label) for label in solution.tree.classes]
    counts = clauses(labelled(c, number(n)) for c, n in zip(classes, work.counts, strict=True))
    rows = _("Rows {rows} ({counts}).").format(rows=_members(work), counts=counts)
    if work.chosen is None:
        yield tag(
            "p.leaf",
            tag("b", work.title),
            tag("span", rows * len(work.survey.rows[:1]), " ", solution.leaf(node)),
        )
        if solution.tree.stop(node) != Stop.PURE and (tie := solution.tied_vote(node)):
            yield tag("p.tie", tie)
        return
    yield tag("h3", work.title)
    yield tag("div.opening", tag("p", rows), tag("p", _sum(work.impurity)))
    yield tag("div", *(_feature(work, feature, classes) for feature in work.trials))
    scores = {f: work.scores(f) for f in work.trials}
    summary = [
        [title, *(tag("b" if f in work.winners else "span", s[k].shown) for f, s in scores.items())]
        for k, title in enumerate(work.titles)
    ]
    parts = [_table("summary", ["", *map(work.question, scores)], summary)]
    if idle := [f for f in work.unused if f not in work.trials]:
        said = _("These cannot split the node, so they gain 0 and do not compete: {features}.")
        parts.append(tag("p", said.format(features=work.listed(idle))))
    parts += [tag("p", work.shortlist), tag("p.tie" if work.winners[1:] else "p", work.decision)]
    split = _("Split on {question}.").format(question=work.question(work.chosen))
    yield tag("div.decision", *parts, tag("p", tag("b", split)))


def _drawn(solution: Solution, node: int = 0) -> Html:
    tree, names = solution.tree, solution.training.problem.names
    parts = [tag("span.edge", rules.arrival(tree, node, names, True), " → ")] if node else []
    if tree.is_cut[node]:
        parts.append(tag("span.test", rules.question(tree, tree.nodes.tests, node, names), "?"))
    else:
        parts.append(tag("span.class", rules.answer(tree, node, names)))
    parts.append(tag("span.note", " ", _("node {number}").format(number=node + 1)))
    below = [_drawn(solution, child) for child in tree.nodes.children(node)]
    return tag("li", *parts, *[tag("ul", *below)] * bool(below))


def _page(title: str, *parts: Html) -> str:
    style = Html(
        "".join((ASSETS / f"{k}.css").read_text("utf-8") for k in ("solution", "homework"))
    )
    meta = (
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    )
    head = tag("head", Html(meta), tag("title", title), tag("style", style))
    body = tag("body", tag("h1", title), *parts)
    return f'<!DOCTYPE html>\n<html lang="{language()}">{head}{body}</html>\n'


def _heading(index: int, solution: Solution) -> Html:
    return tag("h2", _("Question {number}: {method}").format(number=index, method=solution.method))


def question_sheet(title: str, solutions: Sequence[Solution]) -> str:
    parts = [
        tag(
            "p.who",
            *(tag("span", text) for text in (pgettext("person", "Name"), _("Student number"))),
        )
    ]
    parts += _data(solutions[0])
    for index, solution in enumerate(solutions, 1):
        asked = tag("ol.asked", *(tag("li", step) for step in steps(solution)))
        parts.append(
            tag(
                "section",
                _heading(index, solution),
                tag("p", task(solution)),
                asked,
                _blanks(solution),
            )
        )
    return _page(title, *parts, tag("section", *_conventions(solutions)))


def answer_sheet(title: str, solutions: Sequence[Solution]) -> Job[str]:
    parts = [*_data(solutions[0]), *_conventions(solutions)]
    for done, solution in enumerate(solutions):
        tree = tag("ul.tree", _drawn(solution))
        parts.append(tag("section", _heading(done + 1, solution), tag("p", task(solution)), tree))
        for node in range(size := solution.tree.size):
            parts += _node(solution, node)
            yield (done + node / size) / len(solutions)
    return _page(_("{title} (answers)").format(title=title), *parts)


def answers_path(questions: Path) -> Path:
    return questions.with_name(_("{name} answers").format(name=questions.stem) + questions.suffix)


def save(path: Path, title: str, solutions: Sequence[Solution]) -> Job[None]:
    """The questions go to ``path``, and the answers beside them."""
    answers = yield from answer_sheet(title, solutions)
    with replacing(path) as first, replacing(answers_path(path)) as second:
        first.write_text(question_sheet(title, solutions), "utf-8", "replace")
        second.write_text(answers, "utf-8", "replace")
