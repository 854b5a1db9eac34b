import numpy as np
import pytest
from scipy.cluster.vq import kmeans2
from sklearn import cluster

from algorithms import KMeans, Standardised
from tests.support import clouds, of_kind, record, table_of

MELONS = table_of("watermelon-4.0")[0].codes


def run(learner, X, **more):
    return record(learner, X, None, **more)


def members(step, j):
    return (np.flatnonzero(step.model.labels == j) + 1).tolist()


def test_zhou_from_melons_6_12_and_24():
    steps = run(KMeans(init=MELONS[[5, 11, 23]]), MELONS)
    assert steps[1].detail["distances"] == pytest.approx([0.369005, 0.505606, 0.220204], abs=1e-6)
    assert steps[1].working.startswith("d₁ = (0.369, 0.5056, 0.2202),  λ₁ = 3")
    moves, last = (
        of_kind(steps, "move"),
        [0.632556, 0.161667, 0.334556, 0.214111, 0.6005, 0.404917, 0.412567],
    )
    table = [
        [0.492714, 0.206714, 0.393667, 0.066, 0.602385, 0.396077, 0.731926],
        [0.508846, 0.199, 0.2975, 0.15275, 0.623462, 0.387923, 0.625926],
        [0.5634, 0.1719, 0.310143, 0.211286, 0.623462, 0.387923, 0.498608],
        last,
        last,
    ]
    found = [[*step.model.centers.ravel(), step.values["objective"]] for step in moves]
    assert np.array(found) == pytest.approx(np.array(table), abs=1e-6)
    assert [members(step, 0) for step in moves[:4]] == [
        [3, *range(5, 11), 13, 14, 17, 18, 19, 20, 23],
        [*range(5, 10), *range(13, 18), 19, 20, 23],
        [*range(5, 10), 13, 14, 16, 17, 23],
        [3, 5, 7, 9, 13, 14, 16, 17, 21],
    ]
    assert [members(step, 1) for step in moves[:4]] == [
        [11, 12, 16],
        [10, 11, 12, 18],
        [10, 11, 12, 15, 18, 19, 20],
        [6, 8, 10, 11, 12, 15, 18, 19, 20],
    ]
    assert "round 5" in steps[-1].text


def test_zhou_from_melons_6_12_and_27_ends_in_round_2():
    steps = run(KMeans(init=MELONS[[5, 11, 26]]), MELONS)
    assert steps[1].detail["distances"][2] == pytest.approx(0.165436, abs=1e-6)
    assert len(of_kind(steps, "move")) == 2
    means = [0.473143, 0.214286, 0.393667, 0.066, 0.623462, 0.387923]
    assert steps[-1].model.centers.ravel() == pytest.approx(means, abs=1e-6)
    assert steps[-1].model.inertia == pytest.approx(0.699167, abs=1e-6)
    assert members(steps[-1], 2) == [1, 2, 3, 4, 21, 22, *range(24, 31)]


@pytest.mark.parametrize(
    "settings", [{"tol": 0}, {"tol": 0.02}, {"tol": 0, "max_iter": 2}], ids=str
)
@pytest.mark.parametrize("seed", range(4))
def test_agrees_with_scikit_learn_from_the_same_start(seed, settings):
    X = clouds(seed, 300, 1 + seed, classes=4)[0]
    weights = np.random.default_rng(seed).uniform(0.2, 3, 300) if seed % 2 else None
    ours = KMeans(n_clusters=5, init=X[:5], **settings).fit(X, sample_weight=weights)
    theirs = cluster.KMeans(5, init=X[:5], **settings).fit(X, sample_weight=weights)
    assert ours.centers == pytest.approx(theirs.cluster_centers_)
    assert ours.inertia == pytest.approx(theirs.inertia_)
    assert np.array_equal(ours.labels, theirs.labels_)
    assert np.array_equal(ours.predict(X), ours.labels)


def test_agrees_with_scipy_over_several_chunks():
    X = clouds(0, 3000, 40, classes=3)[0]
    assert KMeans(init=X[:3]).fit(X).centers == pytest.approx(kmeans2(X, X[:3], 20)[0])


def test_kmeans_plus_plus_draws_by_squared_distance():
    runs = (
        run(KMeans(n_clusters=2, random_state=seed), [0, 1, 3], sample_weight=[1e9, 1, 1])
        for seed in range(300)
    )
    assert np.mean([steps[1].values["row"] == 2 for steps in runs]) == pytest.approx(0.9, abs=0.05)


def test_an_empty_cluster_takes_the_furthest_point_as_in_scikit_learn():
    X = clouds(0, 60, classes=3)[0]
    start = np.vstack([X[:2], [[50, 50]]])
    steps = run(KMeans(init=start), X)
    (filled,) = of_kind(steps, "relocate")
    assert filled.values["row"] == np.square(X[:, None] - start).sum(axis=2).min(axis=1).argmax()
    assert steps[-1].model.centers == pytest.approx(
        cluster.KMeans(3, init=start, tol=0).fit(X).cluster_centers_
    )


def test_too_few_distinct_points_end_at_once_and_say_so():
    last = run(KMeans(), [0.1] * 7 + [0.7] * 3)[-1]
    assert (last.kind, last.model.inertia) == ("converged", 0)
    assert "2 of the 3 clusters" in last.text


def test_of_several_starts_the_lowest_is_kept():
    steps = run(KMeans(init="random", n_init=6), MELONS)
    ends = [step.model.inertia for step in of_kind(steps, "attempt")]
    assert len(ends) == 6
    assert steps[-1].model.inertia == min(ends) < max(ends)


def test_a_far_offset_and_standardising_keep_the_centres_in_the_datas_units():
    X = clouds(1, 60, classes=3, apart=9)[0]
    plain = KMeans(init=X[:3]).fit(X)
    assert KMeans(init=X[:3] + 1e9).fit(X + 1e9).inertia == pytest.approx(plain.inertia, rel=1e-5)
    model = Standardised(KMeans()).fit(X)
    assert model.centers[0] == pytest.approx(X[model.labels == 0].mean(axis=0))


def test_a_start_of_the_wrong_shape_is_named():
    with pytest.raises(ValueError, match=r"must be 3 × 2.*not 2 × 2"):
        KMeans(init=MELONS[:2]).fit(MELONS)
    with pytest.raises(ValueError, match="init must be one of"):
        KMeans(init=[[1, 2], [3]])


def test_rounds_lists_only_the_start_and_the_finished_moves():
    steps, done = run(KMeans(init=[*MELONS[:2], (9, 9)], max_iter=3), MELONS), []
    assert of_kind(steps, "relocate")
    for step in steps:
        done += [step.model] * (step.kind in ("start", "move"))
        assert step.model.rounds() == done
