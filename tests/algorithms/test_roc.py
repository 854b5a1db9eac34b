import numpy as np
import pytest
from sklearn import metrics

from algorithms.evaluation import roc, roc_auc, roc_curve, roc_steps

# Fawcett, An introduction to ROC analysis (2006), figure 3.
CLASSES = list("ppnpppnnpnpnpnnnpnpn")
# fmt: off
SCORES = [.9, .8, .7, .6, .55, .54, .53, .52, .51, .505, .4, .39, .38, .37, .36, .35, .34, .33, .3,
          .1]
# fmt: on


def test_fawcetts_example():
    fpr, tpr, thresholds = roc_curve(CLASSES, SCORES)
    assert (10 * tpr).tolist() == [0, 1, 2, 2, 3, 4, 5, 5, 5, 6, 6, 7, 7, 8, 8, 8, 8, 9, 9, 10, 10]
    assert (10 * fpr).tolist() == [0, 0, 0, 1, 1, 1, 1, 2, 3, 3, 4, 4, 5, 5, 6, 7, 8, 8, 9, 9, 10]
    assert thresholds.tolist() == [np.inf, *SCORES]
    assert roc_auc(CLASSES, SCORES) == 0.68
    steps = list(roc_steps(CLASSES, SCORES))
    best = min(steps, key=lambda step: step.scores["errors"]).values
    assert (best["threshold"], best["fpr"], best["tpr"], best["tp"] + best["tn"]) == (
        0.54,
        0.1,
        0.5,
        14,
    )
    assert steps[-1].working == "AUC = 68 pairs in order / (10 × 10) = 0.68"


@pytest.mark.parametrize("seed", range(10))
def test_agrees_with_scikit_learn_in_any_row_order(seed):
    random = np.random.default_rng(seed)
    y = random.permutation(np.arange(40) % 3)
    scores, order = (random.normal(size=40) + (y == 1)).round(seed % 3), random.permutation(40)
    expected = metrics.roc_curve(y, scores, pos_label=1, drop_intermediate=False)
    for ours, theirs in zip(roc_curve(y[order], scores[order], pos_label=1), expected, strict=True):
        assert np.array_equal(ours, theirs)
    assert roc_auc(y == 1, scores) == pytest.approx(metrics.roc_auc_score(y == 1, scores))
    for step in list(roc_steps(y, scores, pos_label=1))[1::7]:
        called, said = scores >= step.values["threshold"], step.values
        assert [said[name] for name in ("tn", "fp", "fn", "tp")] == metrics.confusion_matrix(
            y == 1, called
        ).ravel().tolist()
        measures = metrics.precision_recall_fscore_support(y == 1, called, average="binary")[:3]
        assert (said["precision"], said["recall"], said["f1"]) == pytest.approx(measures)


def test_tied_scores_make_one_diagonal_step():
    start, tied, last = roc_steps([0, 1, 1, 0], [0.5] * 4)
    assert "precision" not in start.values
    assert "diagonal" in tied.text
    assert tied.focus.tolist() == [0, 1, 2, 3]
    assert (last.kind, last.values["auc"]) == ("converged", 0.5)


def test_a_long_sweep_groups_its_steps_and_keeps_the_exact_area():
    random = np.random.default_rng(0)
    y, scores = random.integers(2, size=9000), random.normal(size=9000)
    steps = list(roc_steps(y, scores))
    assert len(steps) == roc.MAX_SWEEP + 2
    assert steps[-1].values["auc"] == pytest.approx(metrics.roc_auc_score(y, scores))


@pytest.mark.parametrize(
    ("y", "scores", "label", "cause"),
    [
        ([1, 1], [0, 1], None, "both"),
        ([], [], None, "both"),
        ([0, 1, 2], [0, 1, 2], None, "pos_label"),
        ([0, 1], [0, 1], 5, "not in y"),
        ([0, 1], [0, np.nan], None, "NaN"),
        ([0, 1], [0, 1, 2], None, "one value for each"),
        (["a", np.nan], [0, 1], None, "missing label"),
    ],
)
def test_bad_input_names_its_cause(y, scores, label, cause):
    with pytest.raises(ValueError, match=cause):
        roc_curve(y, scores, label)
