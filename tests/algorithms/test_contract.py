"""What every learner promises, on ordinary and awkward data."""

import dataclasses
import re
import time

import numpy as np
import pytest

import algorithms
from algorithms import LEARNERS, SVM, LinearRegression, LogisticRegression, Perceptron, Standardised
from algorithms.core.step import TERMINAL
from tests.support import clouds, record, sloped

VARIANTS = {name: kind() for name, kind in LEARNERS.items()}
VARIANTS |= {
    f"{name} in the window": kind(**kind.classroom)
    for name, kind in LEARNERS.items()
    if kind.classroom
}
VARIANTS |= {
    "pocket": Perceptron(pocket=True, shuffle=True, init="random", max_iter=20),
    "hard margin": SVM(kernel="linear", C=np.inf),
    "polynomial": SVM(kernel="poly", degree=2, coef0=1),
    "sigmoid": SVM(kernel="sigmoid"),
    "sgd": LogisticRegression(solver="sgd", max_iter=20),
    "momentum": LinearRegression(solver="momentum"),
    "standardised": Standardised(SVM(kernel="linear")),
}
GRID = np.linspace(-4, 4, 7), np.linspace(-3, 3, 5)
CELLS = np.column_stack([np.tile(GRID[0], 5), GRID[1].repeat(7)])


@pytest.fixture(params=VARIANTS)
def learner(request):
    return VARIANTS[request.param]


def data_for(learner, classes=2):
    return sloped(0, 30) if learner.task == "regression" else clouds(3, 30, classes=classes)


def some(steps):
    return steps[:12] + steps[12 :: 1 + len(steps) // 8] + steps[-1:]


def snapshot(step):
    detail = {name: values.tolist() for name, values in step.detail.items()}
    said = step.kind, step.level, step.path, step.line, step.text, step.working, step.formula
    return said, step.focus.tolist(), dict(step.values), detail, step.model.surface(*GRID).tolist()


@pytest.mark.parametrize("name", LEARNERS)
def test_is_public_frozen_and_builds_without_arguments(name):
    kind = LEARNERS[name]
    assert getattr(algorithms, kind.__name__) is kind
    assert kind().task in ("classification", "regression", "clustering", "projection")
    with pytest.raises(dataclasses.FrozenInstanceError):
        setattr(kind(), next(iter(kind.parameters())), 1)


@pytest.mark.parametrize("classes", [2, 3])
def test_steps_are_well_formed(learner, classes):
    X, y = data_for(learner, classes)
    steps = record(learner, X, y)
    assert steps[0].kind == "start"
    assert [k for k, step in enumerate(steps) if step.kind in TERMINAL] == [len(steps) - 1]
    assert steps[0].path == steps[-1].path == ()
    for step in some(steps):
        assert 0 <= step.line < len(learner.pseudocode)
        assert 0 <= step.level < len(learner.levels) + len(step.path)
        assert set(step.focus) <= set(range(len(X)))
        assert step.text.endswith(".")
        assert step.formula
        assert all(np.ndim(value) == 0 for value in step.values.values())
        assert step.model.predict(X).shape == (len(X),)


@pytest.mark.parametrize("classes", [2, 3])
def test_repeatable_observed_or_not_and_old_steps_never_change(learner, classes):
    X, y = data_for(learner, classes)
    steps, as_they_came = [], []

    def observe(step):
        steps.append(step)
        if len(steps) <= 40:
            as_they_came.append(snapshot(step))

    observed = learner.fit(X, y, observer=observe)
    again = record(learner, X, y)
    assert np.array_equal(learner.fit(X, y).surface(*GRID), observed.surface(*GRID))
    assert len(again) == len(steps)
    X[:] = 0  # the caller is free to reuse its arrays
    assert [snapshot(step) for step in steps[:40]] == as_they_came
    assert list(map(snapshot, some(again))) == list(map(snapshot, some(steps)))


def test_steps_cannot_be_changed(learner):
    step = record(learner, *data_for(learner))[1]
    with pytest.raises(AttributeError):
        step.kind = "other"
    with pytest.raises(TypeError):
        step.values["x"] = 1
    arrays = [step.focus, *step.detail.values()]
    assert not any(array.flags.writeable for array in arrays)


def test_inputs_are_untouched(learner):
    X, y = data_for(learner)
    weights = np.linspace(0.5, 2, len(X))
    copies = [array.copy() for array in (X, y, weights)]
    learner.fit(X, y, sample_weight=weights)
    for array, copy in zip((X, y, weights), copies, strict=True):
        assert np.array_equal(array, copy)
        assert array.flags.writeable


@pytest.mark.parametrize("classes", [2, 3])
def test_surface_agrees_with_predict(learner, classes):
    for step in some(record(learner, *data_for(learner, classes))):
        surface, predicted = step.model.surface(*GRID), step.model.predict(CELLS).reshape(5, 7)
        if learner.task == "regression":
            assert surface == pytest.approx(predicted)
        elif classes == 2:
            clear = (surface == 0) | (np.abs(surface) > 1e-12)
            assert np.array_equal((surface > 0)[clear], predicted[clear] == 1)
        else:
            assert surface.shape == (5, 7, 3)
            chosen = np.take_along_axis(surface, predicted[..., None], axis=2)[..., 0]
            assert chosen == pytest.approx(surface.max(axis=2), abs=1e-12)


def test_takes_lists_any_labels_and_any_number_of_features(learner):
    for features in (1, 5):
        X, y = clouds(1, 20, features, apart=4)
        if learner.task == "regression":
            assert learner.fit(X.tolist(), y.tolist()).coef.shape == (features,)
            continue
        names = np.array(["好瓜", "bad"])
        model = learner.fit(X.tolist(), names[y].tolist())
        assert model.classes.tolist() == ["bad", "好瓜"]
        assert np.array_equal(model.predict(X) == "好瓜", learner.fit(X, 1 - y).predict(X) == 1)


def test_a_class_with_no_weight_is_as_if_absent(learner):
    X, y = data_for(learner, classes=3)
    kept = np.arange(len(X)) % 3 != 1
    weighted, plain = (
        record(learner, X, y, sample_weight=kept * 1.0),
        record(learner, X[kept], y[kept]),
    )
    assert weighted[-1].model.surface(*GRID) == pytest.approx(
        plain[-1].model.surface(*GRID), abs=1e-2
    )
    assert all(kept[step.focus].all() for step in some(weighted))


SQUARE = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
LABELS = [0, 0, 1, 1]
AWKWARD = {
    "one point": (SQUARE[:1], [0]),
    "one class": (SQUARE, [1, 1, 1, 1]),
    "an empty class": (SQUARE * 4, [0, 0, 2, 2]),
    "duplicates with opposite labels": (np.vstack([SQUARE, SQUARE]), LABELS + LABELS[::-1]),
    "all points the same": (np.ones((4, 2)), LABELS),
    "a constant column": (SQUARE * (4, 0) + (0, 0.1), LABELS),
    "adjacent floats": (1 + SQUARE * (np.spacing(1.0), 0), LABELS),
    "a vertical boundary": (SQUARE * (4, 1) - 2, LABELS),
    "values near 1e9": (SQUARE * 4 + 1e9, LABELS),
    "a spread of 1e9": (SQUARE * 1e9, LABELS),
    "values near 1e-9": (SQUARE * 1e-9, LABELS),
}
UNLEARNABLE = {"duplicates with opposite labels", "all points the same"}
TOO_FAINT = {"adjacent floats", "values near 1e-9"}


@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_data_gives_a_right_result_or_a_clear_message(learner, case):
    (X, y), started = AWKWARD[case], time.process_time()
    if len(set(y)) == 1 and learner.task == "classification" and not learner.scale_free:
        with pytest.raises(ValueError, match="one class"):
            learner.fit(X, y)
        return
    steps = record(learner, X, y)
    assert time.process_time() - started < 30, "this guards against a hang; it is not a speed bar"
    assert not any(re.search(r"\b(nan|inf)\b", step.text + step.working) for step in some(steps))
    last, predicted = steps[-1], steps[-1].model.predict(X)
    assert np.isfinite(predicted).all()
    if last.kind != "converged":
        assert re.search("separable|scale|wander", last.text), last.text
    elif learner.task == "regression":
        best = np.full(len(y), np.mean(y)) if case in UNLEARNABLE else y
        assert predicted == pytest.approx(best, abs=0.01)
    elif case in UNLEARNABLE:
        assert np.mean(predicted == y) == 0.5
    elif case in TOO_FAINT and getattr(learner, "C", np.inf) < np.inf:
        # With so little to gain, the penalty rightly keeps the model all but flat.
        assert np.array_equal(predicted, y) or np.ptp(last.model.decision_function(X)) < 1e-3
    elif getattr(learner, "kernel", "") != "sigmoid":  # which saturates far from the origin
        assert np.array_equal(predicted, y)


@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        (np.empty((0, 2)), [], "no points"),
        ([], [], "no points"),
        ([[0, 0], [1, np.nan]], [0, 1], "NaN.*row 2, column 2"),
        ([[0, None], [1, 1]], [0, 1], "NaN.*row 1, column 2"),
        ([[np.inf, 0], [1, 1]], [0, 1], "row 1, column 1.*infinite"),
        ([[1e200, 0], [1, 1]], [0, 1], "beyond"),
        ([[0, "high"], [1, 1]], [0, 1], "only numbers"),
        ([[0, 1j], [1, 1]], [0, 1], "complex"),
        ([[0], [1, 1]], [0, 1], "equal length"),
        (np.zeros((2, 2, 2)), [0, 1], "table"),
        (SQUARE, [0, 1], "one value for each of the 4"),
        (SQUARE, [0, 1, np.nan, 1], "NaN.*row 3"),
        (SQUARE, [0, 1, None, 1], "NaN.*row 3"),
        (SQUARE, None, "y is missing"),
    ],
)
def test_bad_input_names_its_cause(learner, X, y, cause):
    with pytest.raises(ValueError, match=cause):
        learner.fit(X, y)


def test_bad_weights_and_bad_rows_to_predict_name_their_cause(learner):
    for weights in ([1, -1, 1, 1], [0, 0, 0, 0], [1, 1], [1, np.nan, 1, 1]):
        with pytest.raises(ValueError, match="sample_weight"):
            learner.fit(SQUARE, LABELS, sample_weight=weights)
    model = learner.fit(SQUARE, LABELS)
    assert model.predict(np.empty((0, 2))).shape == (0,)
    with pytest.raises(ValueError, match="2 features, but X has 3"):
        model.predict(np.zeros((1, 3)))
    with pytest.raises(ValueError, match="NaN"):
        model.predict([[0, np.nan]])


@pytest.mark.parametrize("name", LEARNERS)
def test_a_bad_parameter_is_named(name):
    kind = LEARNERS[name]
    for parameter in kind.parameters().keys() - {"tie_class"}:
        for value in (np.nan, "nonsense"):
            with pytest.raises(ValueError, match=f"^{parameter} must be"):
                kind(**{parameter: value})
