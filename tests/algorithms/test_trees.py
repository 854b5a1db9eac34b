"""The grower beyond plain cuts of numbers: categories, gaps, pruning, slants and many roots."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy.stats import binom
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from algorithms import C45, CART, ID3, ObliqueTree, RegressionTree, Table
from algorithms.trees import grower, search
from algorithms.trees.grower import Grower
from algorithms.trees.model import Tree
from algorithms.trees.nodes import Stop
from algorithms.trees.pruning import weakest_links
from algorithms.trees.rules import as_rules
from algorithms.trees.survey import Survey
from algorithms.trees.telling import NODES_TOLD
from tests.support import clouds, messy, of_kind, record, separable, sloped, table_of


def finished(work):
    while True:
        try:
            next(work)
        except StopIteration as done:
            return done.value


def weighted(seed, make, count=400):
    X, y = make(seed, count, 3)
    return X.astype(np.float32), y, np.random.default_rng(seed).uniform(0.5, 2, count)


@pytest.mark.parametrize("seed", range(3))
def test_a_regression_tree_is_scikit_learns(seed):
    (X, y, weights), unseen = weighted(seed, sloped), sloped(9, 300, 3)[0]
    ours = RegressionTree(min_samples_leaf=6).fit(X, y + 1e9 * (seed == 2), sample_weight=weights)
    theirs = DecisionTreeRegressor(min_samples_leaf=6).fit(X, y, weights)
    assert ours.predict(unseen) - 1e9 * (seed == 2) == pytest.approx(
        theirs.predict(unseen), abs=1e-6
    )


@pytest.mark.parametrize(
    ("ours", "theirs", "make"),
    [
        (CART, DecisionTreeClassifier, lambda *a: clouds(*a, 3, 0.7)),
        (RegressionTree, DecisionTreeRegressor, sloped),
    ],
)
def test_the_cost_complexity_path_is_scikit_learns(ours, theirs, make):
    (X, y, weights), limits = weighted(1, make), {"max_depth": 5, "min_samples_leaf": 10}
    path = theirs(**limits).cost_complexity_pruning_path(X, y, weights)
    links = [k.values for k in weakest_links(ours(**limits).fit(X, y, sample_weight=weights)) if k]
    assert [link["alpha"] for link in links] == pytest.approx(path.ccp_alphas[1:])
    assert [link["risk"] for link in links] == pytest.approx(path.impurities[1:])
    limits["ccp_alpha"] = path.ccp_alphas[-6:-4].mean()
    model, reference = (
        ours(**limits).fit(X, y, sample_weight=weights),
        theirs(**limits).fit(X, y, weights),
    )
    assert model.n_leaves == reference.get_n_leaves()
    assert model.predict(X) == pytest.approx(reference.predict(X))


@pytest.mark.parametrize(("values", "classes"), [(5, 3), (4, 2), (10, 2)])
def test_a_nominal_column_gets_the_best_of_all_groupings(values, classes):
    random = np.random.default_rng(values)
    codes, y = random.integers(values, size=120), random.integers(classes, size=120)

    def gini(group):
        sides = (y[np.isin(codes, group) == side] for side in (True, False))
        return sum(len(s) - np.square(np.bincount(s)).sum() / len(s) for s in sides) / 120

    for splits, sizes in (("binary", range(1, values)), ("single", [1])):
        best = min(gini(group) for k in sizes for group in combinations(range(values), k))
        steps = record(CART(splits=splits, max_depth=1), Table.of(codes, {0: range(values)}), y)
        assert of_kind(steps, "split")[0].values["score"] == pytest.approx(best)


def test_an_ordinal_column_keeps_its_order():
    cells, y, order = [["S"], ["M"], ["L"], ["L"]], [1, 0, 1, 1], {0: ["S", "M", "L"]}
    assert as_rules(CART().fit(Table.of(cells, order), y)) == "IF x₁ = M THEN 0\nIF x₁ ≠ M THEN 1"
    assert as_rules(CART().fit(Table.of(cells, None, order), y)).splitlines() == [
        *("IF x₁ ≤ S THEN 1", "IF x₁ ≤ M ∧ x₁ > S THEN 0", "IF x₁ > M THEN 1")
    ]


def test_both_ways_to_run_out_of_features_are_named():
    spent = of_kind(record(ID3(), [["a"], ["a"], ["a"], ["b"]], [0, 0, 1, 1]), "leaf")[0]
    assert (spent.model.stop(1), spent.values["label"]) == (Stop.EXHAUSTED, 0)
    alike = of_kind(record(ID3(), [["a", "c"], ["a", "c"], ["b", "d"]], [0, 1, 1]), "leaf")[0]
    assert "coincide" in alike.text


def test_a_missing_or_unseen_value_takes_every_branch():
    model = ID3().fit(*table_of("watermelon-2.0"))
    rows = [["green", "curly", "dull", texture, "flat", "hard"] for texture in (None, "striped")]
    assert model.predict_proba(rows) == pytest.approx(np.array([[8 / 17, 9 / 17]] * 2))


def test_the_average_gain_filter_bars_a_lopsided_feature():
    y = np.arange(40) // 20
    X = np.column_stack(
        [np.where(np.arange(40) % 5, y, 1 - y) * 8 + np.arange(40) % 8, np.arange(40) < 4]
    )
    X = Table.of(X, {0: range(16), 1: (0, 1)})
    assert [C45(average_gain_filter=on).fit(X, y).feature[0] for on in (True, False)] == [0, 1]


@pytest.mark.parametrize("kind", [ID3, CART, RegressionTree])
@pytest.mark.parametrize("pruning", ["pre", "post"])
def test_every_verdict_quotes_the_models_own_validation_score(kind, pruning):
    (X, y), held = messy(2), messy(2, 130)
    held = held[0][80:], held[1][80:]
    steps = record(kind(pruning=pruning, max_depth=4), X, y, validation=held)
    heard = [step for step in steps if "validation" in step.scores]
    assert len(heard) > 2
    for step in heard:
        said = step.model.predict(held[0])
        score = np.square(said - held[1]) if kind is RegressionTree else said == held[1]
        assert step.scores["validation"] == pytest.approx(score.mean())


def test_pruning_by_validation_asks_for_validation_rows():
    with pytest.raises(ValueError, match="need validation rows"):
        CART(pruning="post").fit(*clouds(0))


def test_pessimistic_pruning_on_quinlans_example():
    """C4.5: Programs for Machine Learning, chapter 4: leaves of 6, 9 and 1 expect 3.273 errors."""
    steps = record(
        C45(pruning="pessimistic"), [[v] for v in "n" * 6 + "y" * 9 + "u"], [0] * 15 + [1]
    )
    said = of_kind(steps, "prune")[0].values
    assert said["as_subtree"] == pytest.approx(3.273, abs=2e-3)
    assert binom.cdf(1, 16, said["rate"]) == pytest.approx(0.25)
    assert steps[-1].model.n_leaves == 1


def test_a_forced_split_replaces_the_best_and_the_rest_follows():
    X, y = table_of("watermelon-3.0")
    steps = record(ID3(forced_splits=[([], 0), ([1], 6, 0.5), ([7], 1), ([0], 0)]), X, y)
    tree, root = steps[-1].model, of_kind(steps, "split")[0]
    assert (tree.feature[0], tree.feature[2], tree.threshold[2]) == (0, 6, 0.5)
    assert np.flatnonzero(tree.nodes.forced).tolist() == [0, 2]
    assert "gains 0.1081, where the tree's own choice would gain 0.3806" in root.text
    assert np.array_equal(tree.predict(X), y)
    with pytest.raises(ValueError, match="forced_splits must name columns"):
        ID3(forced_splits=[([], 8)]).fit(X, y)


def test_a_column_binned_once_is_cut_only_at_its_edges():
    X, y = table_of("watermelon-3.0a")
    tree = ID3(binning="once").fit(X, y)
    assert tree.threshold[tree.is_cut] == pytest.approx([0.126, 0.3815])
    x, y = np.arange(10.0) ** 2, np.arange(10) % 2
    for binning, edges in (("width", [27, 54]), ("frequency", [9, 36])):
        tree = CART(binning=binning).fit(x, y)
        assert sorted(tree.threshold[tree.is_cut]) == pytest.approx(edges)


@pytest.mark.parametrize("seed", range(3))
def test_a_slanted_cut_is_never_worse_than_an_upright_one(seed):
    X, y = clouds(seed, 70, 2 + seed, 2 + seed % 2, apart=0.8)
    steps = record(ObliqueTree(), X * 10.0 ** np.arange(X.shape[1]), y)
    for step in of_kind(steps, "split"):
        rows, said = step.focus, step.values
        stump = DecisionTreeClassifier(max_depth=1).fit(X[rows], y[rows]).tree_
        assert said["score"] <= stump.impurity[1:] @ stump.n_node_samples[1:] / len(rows) + 1e-12
        if "normal" in step.detail:
            along = X[rows] * 10.0 ** np.arange(X.shape[1]) @ step.detail["normal"]
            assert (along <= said["threshold"]).sum() == said["left"]
    assert ObliqueTree().fit(*separable(seed, 200)).n_leaves == 2


def test_many_roots_and_small_parts_grow_the_same_trees(monkeypatch):
    (X, y), weights = messy(3), np.random.default_rng(0).poisson(1, (4, 80)) * 1.0
    alone = [CART(max_depth=4).fit(X, y, sample_weight=w) for w in weights]
    monkeypatch.setattr(grower, "CELLS", 64)
    monkeypatch.setattr(search, "CELLS", 64)
    how = finished(CART(max_depth=4).prepare(CART().check(X, y)))
    for nodes, tree in zip(finished(Grower(how, weights).grow()).apart(), alone, strict=True):
        assert Tree.of(nodes, how).predict_proba(X) == pytest.approx(tree.predict_proba(X))


def test_a_node_draws_more_features_while_none_can_cut():
    X, y = clouds(0, 60, 1)
    how = finished(CART().prepare(CART().check(np.hstack([X * 0, X * 0, X]), y)))
    how = search.Search(how.columns, how.criterion, how.rules._replace(max_features=1))
    nodes = finished(Grower(how, random=np.random.default_rng(0)).grow())
    assert set(nodes.offered[nodes.arity > 0].sum(axis=1)) == {1, 2, 3}
    assert Tree.of(nodes, how).n_leaves == CART().fit(X, y).n_leaves


@pytest.mark.parametrize("pruning", ["none", "pre"])
def test_a_huge_tree_is_told_a_depth_at_a_time(pruning):
    X, y = sloped(0, 900)
    steps = record(RegressionTree(pruning=pruning), X, y, validation=(X[100:], y[100:]))
    assert max(step.values["node"] for step in of_kind(steps, "leaf")) < NODES_TOLD
    assert len(of_kind(steps, "depth")) > 3
    for step in steps[-6:]:
        assert step.scores["errors"] == pytest.approx(np.square(step.model.predict(X) - y).mean())


@pytest.mark.parametrize("budget", [4, 9, 30])
def test_a_small_budget_of_steps_still_ends_in_the_whole_tree(budget):
    X, y = clouds(0, 200, apart=0.3)
    steps = [step for step in CART().run_on(replace(CART().check(X, y), budget=budget)) if step]
    assert len(steps) <= budget
    assert steps[-1].values["errors"] == 0
    assert np.array_equal(steps[-1].model.predict(X), y)


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_a_tree_of_many_classes_is_scikit_learns(criterion):
    X, y, weights = weighted(0, lambda *a: clouds(*a, 12, 0.8))
    same = {"criterion": criterion, "min_samples_leaf": 8}
    ours = CART(**same).fit(X, y, sample_weight=weights)
    theirs = DecisionTreeClassifier(**same).fit(X, y, weights)
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X))


@pytest.mark.parametrize("weights", [None, np.linspace(0.1, 9, 3000)])
def test_a_mirrored_column_ties_at_every_node(weights):
    x = np.random.default_rng(0).normal(size=3000)
    y = 1e6 + np.random.default_rng(1).standard_cauchy(3000)
    tree = RegressionTree().fit(np.column_stack([x, -x]), y, sample_weight=weights)
    assert tree.nodes.rivals[tree.is_cut, 1].all()


@pytest.mark.parametrize("whole", [True, False])
def test_columns_of_few_values_are_cut_as_scikit_learn_cuts_them(whole):
    X, y, weights = weighted(0, lambda *a: clouds(*a, 5, 0.8), 6000)
    X, weights = (2 * X).round(), None if whole else weights
    ours = CART(max_depth=4).fit(X, y, sample_weight=weights)
    theirs = DecisionTreeClassifier(max_depth=4).fit(X, y, weights)
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X))


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_the_gains_of_many_directions_are_those_of_each_alone(criterion):
    X, y = clouds(3, 40, apart=0.5)
    tree = ObliqueTree(criterion=criterion).fit(X, y, sample_weight=1 + np.arange(len(y)) % 3)
    normals = np.random.default_rng(0).normal(size=(7, 2))
    for node in np.flatnonzero(tree.is_cut).tolist():
        survey = Survey(tree, node)
        expected = [survey.along(normal).gain for normal in normals]
        assert survey.gains_along(normals) == pytest.approx(expected, abs=1e-12)
