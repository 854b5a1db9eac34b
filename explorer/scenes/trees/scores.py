"""Every feature's scores at one node, with the arithmetic a click away."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.i18n import N_, _
from algorithms.core.jobs import Job
from algorithms.core.punctuation import labelled
from algorithms.core.wording import number
from algorithms.trees.impurity import MEASURES, Impurity, written
from algorithms.trees.records import terms_of
from algorithms.trees.rules import condition, question
from algorithms.trees.survey import Survey, Trial
from algorithms.trees.tree_steps import gain_names
from explorer.scenes.frame import Frame, Unavailable
from explorer.scenes.geometry import Viewport
from explorer.scenes.marks import Mark, Segments
from explorer.scenes.tables import Cell, Row, clipped, table_chart, text_width
from explorer.scenes.trees.common import TreeView, by_impurity, force, own_learner, subject
from explorer.scenes.trees.plane import chord, normal_of, region
from explorer.scenes.view import Action, Chart, Control, Cue, Look, Place
from explorer.scenes.wishes import Adjust, Choose, Wish

_OPENED = "arithmetic"
_LINE = 395
_MOST_BRANCHES = 8


class Entry(NamedTuple):
    row: Row
    feature: int
    wish: Wish | None = None
    note: str = ""


def _figure(value: float) -> str:
    return (
        f"{value:.4f}"
        if value == 0 or 0.005 <= value < 10
        else number(value, 4 if value > 1 else 3)
    )


def _measured(frame: Frame, trial: Trial) -> dict[str, Trial]:
    """The cut under each measure on show, the one for the gain first."""
    criterion = frame.member.search.criterion
    if not isinstance(criterion, Impurity):
        return {criterion.symbol: trial}
    measures = dict.fromkeys([MEASURES["entropy"], MEASURES["gini"], criterion.measure])
    return {measure.symbol: trial.under(measure) for measure in measures}


def _figures(frame: Frame, trial: Trial) -> dict[str, float]:
    (symbol, main), *others = _measured(frame, trial).items()
    figures = {"ρ": trial.rho} if frame.member.search.gappy else {}
    figures |= {symbol: main.impurity, f"{symbol}|a": main.score, "Gain": main.gain}
    if others:
        figures |= {"IV": main.intrinsic, _("ratio"): main.ratio}
    figures |= {name: other.score for name, other in others}
    return {_deciding(frame): trial.gain} | figures if _deciding(frame)[0] == "Δ" else figures


def _deciding(frame: Frame) -> str:
    search = frame.member.search
    if search.rules.ratio:
        return _("ratio")
    gain = gain_names(search.criterion.symbol)[1]
    return gain if gain == "Gain" or search.gappy else search.criterion.symbol


def arithmetic(frame: Frame, trial: Trial) -> list[str]:
    """Every figure in a feature's row, written out."""
    tree, (symbol, main), *others = frame.member, *_measured(frame, trial).items()
    facts, filled = tree.search.criterion.facts, np.flatnonzero(trial.weights).tolist()

    def worked(summary: Array, value: float) -> str:
        sums = (
            MEASURES["entropy"].arithmetic(summary)
            if others
            else facts(summary, None)["arithmetic"]
        )
        return f"{symbol} = {sums} = {number(value)}"

    lines = [worked(trial.known, main.impurity)]
    for k in filled[:_MOST_BRANCHES]:
        branch = condition(tree, trial.test, 0, k, frame.problem.names)
        lines.append(labelled(branch, worked(trial.branches[:, k], main.impurities[k])))
    lines += ["…"] * (len(filled) > _MOST_BRANCHES)
    lines.append(f"{symbol}|a = {terms_of(main)} = {number(main.score)}")
    fall, total = f"{number(main.impurity)} − {number(main.score)}", number(trial.portions.sum())
    if trial.rho < 1:
        fall = f"{number(trial.weights.sum())}/{total} × ({fall})"
    lines.append(f"Gain = {fall} = {number(main.gain)}")
    if others:
        shares = [f"{number(w)}/{total}" for w in trial.portions[trial.portions > 0]]
        logs = written([f"{share} log₂({share})" for share in shares], "−")
        lines.append(f"IV = −{logs} = {number(main.intrinsic)}")
        lines.append(
            f"Gain/IV = {number(main.gain)}/{number(main.intrinsic)} = {number(main.ratio)}"
        )
    return lines + [f"{name} = {terms_of(t)} = {number(t.score)}" for name, t in others]


def _wrapped(line: str, room: float) -> list[str]:
    """Broken before a sign."""
    lines = [""]
    for piece in re.split(r"(?= [=+−] )", line):
        if lines[-1] and text_width(lines[-1] + piece) > room:
            lines.append("     ")
        lines[-1] += piece
    return lines


def _entries(frame: Frame, look: Look, trials: dict[int, Trial], room: float) -> list[Entry]:
    tree, node, entries = frame.member, subject(frame), []
    made = tree.nodes.tests.feature[node] if tree.was_cut[node] else None
    current = frame.values.get("feature") if frame.step.kind == "sweep" else made
    mean, deciding = float(np.mean([trial.gain for trial in trials.values()])), _deciding(frame)
    for feature, trial in trials.items():
        barred = tree.search.rules.above_average and trial.gain < mean * (1 - 1e-9)
        asks = question(tree, trial.test, 0, frame.problem.names)
        if feature == tree.n_features:
            asks = f"w·x ≤ {number(float(trial.test.threshold[0]))}"
        cells = [Cell(clipped(asks, 0.36 * room), bold=feature == made)]
        cells += [
            Cell(_figure(value), "second" if name == deciding else "ink", name == deciding)
            for name, value in _figures(frame, trial).items()
        ]
        row, opened = (
            Row(cells, "accent" if feature == current else None, barred),
            look.options.get(_OPENED) == feature,
        )
        note = frame.say(N_("Its gain is below the average, {mean}."), mean=mean) * barred
        entries.append(Entry(row, feature, Choose({_OPENED: None if opened else feature}), note))
        if not opened:
            continue
        if feature != made and (wish := force(frame, node, feature)):
            offer = frame.say(N_("▸ Click to split node {number} on this instead"), number=node + 1)
            entries.append(
                Entry(Row([Cell(offer, "second")], "second", heading=True), feature, wish)
            )
        lines = (part for line in arithmetic(frame, trial) for part in _wrapped(line, room))
        entries += [Entry(Row([line], heading=True, plain=True), feature) for line in lines]
    for feature in np.flatnonzero(~tree.nodes.offered[node])[:_MOST_BRANCHES].tolist():
        said = frame.say(N_("{feature:feature}: not on offer here"), feature=feature)
        entries.append(Entry(Row([said], faded=True, heading=True, plain=True), -1))
    return entries


def trials_at(frame: Frame) -> Iterator[tuple[int, Trial]]:
    node = subject(frame)
    survey, nodes = Survey.of(frame.member, node), frame.member.nodes
    for feature in np.flatnonzero(nodes.usable[node]).tolist():
        own = nodes.forced[node] and nodes.tests.feature[node] == feature
        if trial := survey.made if own else survey.trial(feature):
            yield feature, trial


def _gradually(frame: Frame) -> Job[dict[int, Trial]]:
    found = {}
    for feature, trial in trials_at(frame):
        found[feature] = trial
        yield None
    return found


def scores_chart(
    frame: Frame, look: Look, trials: dict[int, Trial], room: float, place: Place = (0, 0, 1, 1)
) -> Chart:
    tree, node, entries = frame.member, subject(frame), _entries(frame, look, trials, room)

    def hover(index: int, _column: int) -> Cue | None:
        if (entry := entries[index]).feature not in trials:
            return None
        test = trials[entry.feature].test

        def line(plane: Viewport) -> list[Mark]:
            ends = chord(region(tree, node, plane), normal_of(test, 0), float(test.threshold[0]))
            return [Segments(ends, width=2, dashed=True, tone="second")]

        return Cue(entry.note, line, ("feature", entry.feature))

    title = N_("Scores at node {number}")
    if frame.member.search.rules.above_average:
        title = N_("Node {number}; faded gains are below average")
    opened = [k for k, e in enumerate(entries) if e.feature == look.options.get(_OPENED)]
    lit = [k for k, entry in enumerate(entries) if entry.row.lit == "accent"]
    return table_chart(
        ["a", *_figures(frame, next(iter(trials.values())))],
        len(entries),
        lambda index: entries[index].row,
        title=frame.say(title, number=node + 1),
        follow=(opened[0], opened[:6][-1]) if opened else next(iter(lit), None),
        hover=hover,
        press=lambda index, _column: entries[index].wish,
        place=place,
        hint=_("Click a row for its arithmetic."),
    )


class Scores(TreeView):
    title = N_("Scores")
    rank = 11

    def offers(self, frame: Frame) -> bool:
        return by_impurity(frame.member)

    def controls(self, frame: Frame, look: Look) -> Sequence[Control]:
        learner = own_learner(frame)
        if not (learner and learner.forced_splits):
            return []
        return [Action("unforce", _("Forget my splits"), lambda: Adjust({"forced_splits": ()}))]

    def charts(self, frame: Frame, look: Look) -> list[Chart]:
        key = frame.step.path, frame.member.nodes, subject(frame)
        if not (trials := frame.slowly("trials", key, lambda: _gradually(frame))):
            raise Unavailable(_("Step to a node that looks for a cut to see each feature's score."))
        return [scores_chart(frame, look, trials, _LINE)]


VIEWS = [Scores()]
