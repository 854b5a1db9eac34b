from sklearn import model_selection, multiclass, svm

from algorithms.resampling.estimates import Bootstrap, CrossValidation, HoldOut
from algorithms.resampling.rebalanced import Rebalanced
from tests.benchmarks.cases import Case

_SMALL = {"sizes": (200, 2000), "seeks": (2000,), "growth": 100, "batch": False}


def _judged(splits):
    """A search with no choices scores each split, and then trains on all the points."""
    return model_selection.GridSearchCV(multiclass.OneVsRestClassifier(svm.SVC()), {}, cv=splits)


CASES = {
    "10 folds of an RBF SVM": Case(
        CrossValidation(), "moons", _judged(model_selection.StratifiedKFold(10)), **_SMALL
    ),
    "10 × 10 folds of an RBF SVM": Case(CrossValidation(n_repeats=10), "moons", **_SMALL),
    "hold-out of an RBF SVM": Case(
        HoldOut(),
        "moons",
        _judged(model_selection.StratifiedShuffleSplit(1, test_size=0.3)),
        **_SMALL,
    ),
    "bootstrap of an RBF SVM": Case(Bootstrap(), "moons", **_SMALL),
    "rebalanced RBF SVM": Case(Rebalanced(compare=True), "moons", **_SMALL),
}
