from itertools import pairwise

import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist, squareform
from scipy.stats import entropy
from sklearn import decomposition, manifold, preprocessing
from sklearn.manifold._t_sne import _joint_probabilities, _kl_divergence

from algorithms import PCA, TSNE, Standardised
from tests.support import clouds, record, table_of

IRIS = table_of("iris")[0].codes


@pytest.mark.parametrize("kept", [None, 1, 3, 0.95])
@pytest.mark.parametrize(
    "X", [IRIS, clouds(0, 40, 7)[0] * np.arange(1, 8) + 1e6], ids=["iris", "far"]
)
def test_pca_agrees_with_scikit_learn(X, kept):
    ours, theirs = PCA(n_components=kept).fit(X), decomposition.PCA(kept, svd_solver="full").fit(X)
    assert ours.components == pytest.approx(theirs.components_, abs=1e-7)
    assert ours.explained_variance == pytest.approx(theirs.explained_variance_)
    assert ours.explained_variance_ratio == pytest.approx(theirs.explained_variance_ratio_)
    assert ours.embedding == pytest.approx(theirs.transform(X), abs=1e-6)
    assert ours.inverse_transform(ours.embedding) == pytest.approx(
        theirs.inverse_transform(theirs.transform(X))
    )


def test_standardised_pca_takes_and_rebuilds_the_datas_own_units():
    model = Standardised(PCA()).fit(IRIS)
    assert model.transform(IRIS) == pytest.approx(
        decomposition.PCA().fit_transform(preprocessing.scale(IRIS))
    )
    assert model.inverse_transform(model.embedding) == pytest.approx(IRIS)


def test_whole_weights_give_the_components_of_repeated_rows():
    counts = np.arange(150) % 4
    expected = decomposition.PCA().fit(IRIS.repeat(counts, axis=0)).components_
    assert PCA().fit(IRIS, sample_weight=counts).components == pytest.approx(expected)


def test_points_on_a_line_lose_nothing():
    last = record(PCA(n_components=1), np.outer(np.arange(9) / 7, [0.3, 1.1, -2]), None)[-1]
    assert last.values["lost"] == 0
    assert "rebuilt exactly" in last.text


def test_more_components_than_features_are_refused():
    with pytest.raises(ValueError, match="lower 5 to 4"):
        PCA(n_components=5).fit(IRIS)


def reference(X, perplexity, Y, exaggeration=1):
    P = _joint_probabilities(squareform(pdist(X, "sqeuclidean")), perplexity, 0)
    divergence, gradient = _kl_divergence(Y.ravel(), P * exaggeration, 1, len(X), 2)
    return divergence, gradient.reshape(Y.shape)


@pytest.mark.parametrize("count", [40, 400])
def test_tsne_steps_have_scikit_learns_gradient_and_divergence(count):
    X = clouds(0, count, 5, classes=3)[0]
    steps = record(TSNE(perplexity=10, max_iter=60), X, None)
    for before, step in pairwise(steps):
        values, detail = step.values, step.detail
        if step.kind == "update" and values["iteration"] in (20, 60):
            gradient = reference(X, 10, before.model.embedding, values["exaggeration"])[1]
            assert detail["gradient"] == pytest.approx(
                gradient[values["row"]], abs=2e-3 * np.abs(gradient).max()
            )
            move = values["momentum"] * detail["velocity"] - detail["rates"] * detail["gradient"]
            assert (step.model.embedding - before.model.embedding)[values["row"]] == pytest.approx(
                move
            )
            assert values["divergence"] == pytest.approx(
                reference(X, 10, step.model.embedding)[0], rel=1e-4
            )
    assert steps[-1].values["divergence"] == pytest.approx(steps[-2].values["divergence"], rel=1e-4)


def test_every_sigma_gives_the_perplexity_even_beside_a_far_outlier():
    X = np.vstack([clouds(0, 50, 3)[0], [[1e6, 0, 0]]])
    sigma = TSNE(perplexity=7, max_iter=1).fit(X).sigma
    squared = cdist(X, X, "sqeuclidean") + np.diag(np.full(51, np.inf))
    p = np.exp((squared.min(axis=1, keepdims=True) - squared) / (2 * sigma[:, None] ** 2))
    assert np.exp(entropy(p, axis=1)) == pytest.approx(7, rel=1e-4)


def test_the_map_is_as_good_as_scikit_learns():
    X = clouds(1, 160, 6, classes=4, apart=3)[0]
    last, rival = (
        record(TSNE(max_iter=500), X, None)[-1],
        manifold.TSNE(max_iter=500, method="exact"),
    )
    theirs = rival.fit_transform(X)
    assert last.values["divergence"] < 1.1 * rival.kl_divergence_
    assert (
        manifold.trustworthiness(X, last.model.embedding)
        > manifold.trustworthiness(X, theirs) - 0.01
    )
    assert last.model.transform(X[:9]) == pytest.approx(last.model.embedding[:9])


def test_a_weighted_map_descends_its_own_divergence():
    X, weights = clouds(2, 20, 3)[0], np.linspace(0.3, 3, 20)
    *_earlier, before, step, _last = record(
        TSNE(perplexity=5, max_iter=20), X, None, sample_weight=weights
    )
    w = weights / weights.mean()
    P = w[:, None] * [step.model.similarities(i)[0] for i in range(20)]

    def divergence(Y):
        return entropy(
            squareform(P + P.T),
            squareform(np.outer(w, w), checks=False) / (1 + pdist(Y, "sqeuclidean")),
        )

    assert step.values["divergence"] == pytest.approx(divergence(step.model.embedding))
    row, nudge, Y = step.values["row"], np.zeros((20, 2)), before.model.embedding
    nudge[row, 0] = 1e-4
    assert step.detail["gradient"][0] * w[row] == pytest.approx(
        (divergence(Y + nudge) - divergence(Y - nudge)) / 2e-4, rel=1e-4
    )


def test_tsne_states_its_limits():
    assert "lowered to 3" in record(TSNE(max_iter=2), IRIS[:10], None)[1].text
    with pytest.raises(ValueError, match="at most 5000 points"):
        TSNE().fit(np.arange(5001))
    for rate, ending in ((1e4, "limit"), (1e6, "diverged")):
        last = record(
            TSNE(learning_rate=rate, early_exaggeration=1000, perplexity=3, max_iter=50), IRIS, None
        )[-1]
        assert last.kind == ending
        assert "lower the learning rate" in last.text
        assert np.isfinite(last.model.embedding).all()
