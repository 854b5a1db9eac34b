import numpy as np
import pytest
from sklearn import svm

from algorithms import SVR, Standardised
from algorithms.kernel.duality import Conditions
from tests.support import of_kind, record, sloped, table_of


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("seed", range(4))
def test_agrees_with_scikit_learn(kernel, seed):
    X, y = sloped(seed, 50, features=1 + seed)
    settings = {"kernel": kernel, "C": (0.5, 1, 5, 2)[seed], "epsilon": (0.1, 0, 0.5, 0.2)[seed]}
    settings |= {"degree": 2, "coef0": 1, "tol": 1e-7}
    weights = np.random.default_rng(seed).uniform(0.5, 2, len(X)) if seed == 3 else None
    reference = svm.SVR(**settings).fit(X, y, weights)
    model = SVR(**settings).fit(X, y, sample_weight=weights)
    assert model.predict(X) == pytest.approx(reference.predict(X), abs=1e-4)
    assert model.intercept == pytest.approx(reference.intercept_[0], abs=1e-4)
    assert model.support.tolist() == reference.support_.tolist()
    assert model.alpha[model.support] == pytest.approx(reference.dual_coef_[0], abs=1e-3)


def test_it_converges_on_the_penguins_and_says_when_the_target_dwarfs_the_defaults():
    table = table_of("penguins")[0]
    X = table.codes[:, [not attribute.values for attribute in table.attributes]][:, :4]
    X = X[~np.isnan(X).any(axis=1)]
    last = record(Standardised(SVR()), X[:, :3], X[:, 3])[-1]
    assert last.kind == "converged"
    assert "target's units" in last.text


def test_the_conditions_give_the_slack_and_the_dual_of_each_step():
    X, y = sloped(1, 25)
    for step in of_kind(record(SVR(gamma=0.5, epsilon=0.3), X, y), "update"):
        slack = np.maximum(np.abs(y - step.model.predict(X)) - 0.3, 0)
        found = Conditions(step.model, step.model.predict(X))
        assert (*found.slack, found.dual) == pytest.approx((*slack, step.values["dual"]))
