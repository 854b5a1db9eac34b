"""Every learner, by its command-line name. Each is imported when it is first asked for."""

from collections.abc import Iterator, MutableMapping
from importlib import import_module

from algorithms.core.learner import Learner


class Registry(MutableMapping[str, type[Learner]]):
    def __init__(self, places: dict[str, str]) -> None:
        self._entries: dict[str, str | type[Learner]] = dict(places)

    def __getitem__(self, name: str) -> type[Learner]:
        entry = self._entries[name]
        if isinstance(entry, str):
            module, _dot, title = entry.rpartition(".")
            return getattr(import_module(f"algorithms.{module}"), title)
        return entry

    def __setitem__(self, name: str, kind: type[Learner]) -> None:
        self._entries[name] = kind

    def __delitem__(self, name: str) -> None:
        del self._entries[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def name_of(self, kind: type[Learner]) -> str | None:
        place = f"{kind.__module__}.{kind.__name__}".removeprefix("algorithms.")
        return next((k for k, entry in self._entries.items() if entry in (kind, place)), None)

    def classes(self) -> dict[str, str]:
        """The command-line name of each built-in class."""
        return {v.rpartition(".")[2]: k for k, v in self._entries.items() if isinstance(v, str)}


LEARNERS = Registry(
    {
        "linear-regression": "regression.least_squares.LinearRegression",
        "ridge": "regression.ridge.Ridge",
        "lasso": "regression.lasso.Lasso",
        "elastic-net": "regression.lasso.ElasticNet",
        "huber-regression": "regression.huber.HuberRegression",
        "log-linear-regression": "regression.log_linear.LogLinearRegression",
        "pls": "regression.pls.PLS",
        "logistic-regression": "linear.logistic.LogisticRegression",
        "softmax-regression": "linear.softmax.SoftmaxRegression",
        "lda": "bayes.lda.LDA",
        "one-vs-one": "multiclass.reductions.OneVsOne",
        "one-vs-rest": "multiclass.reductions.OneVsRest",
        "ecoc": "multiclass.reductions.ECOC",
        "id3": "trees.id3.ID3",
        "c45": "trees.id3.C45",
        "cart": "trees.cart.CART",
        "regression-tree": "trees.cart.RegressionTree",
        "oblique-tree": "trees.oblique.ObliqueTree",
        "perceptron": "linear.perceptron.Perceptron",
        "neural-network": "neural.network.NeuralNetwork",
        "svm": "kernel.svm.SVM",
        "svr": "kernel.svr.SVR",
        "naive-bayes": "bayes.naive.NaiveBayes",
        "gaussian-bayes": "bayes.gaussian.GaussianBayes",
        "adaboost": "ensembles.adaboost.AdaBoost",
        "gradient-boosting": "ensembles.gradient_boosting.GradientBoosting",
        "xgboost": "ensembles.xgboost.XGBoost",
        "bagging": "ensembles.bagging.Bagging",
        "random-forest": "ensembles.forest.RandomForest",
        "random-subspace": "ensembles.forest.RandomSubspace",
        "kmeans": "unsupervised.kmeans.KMeans",
        "knn": "neighbours.knn.KNN",
        "pca": "unsupervised.pca.PCA",
        "tsne": "unsupervised.tsne.TSNE",
        "stump": "ensembles.stump.DecisionStump",
        "given-scores": "evaluation.given.GivenScores",
        "cross-validation": "resampling.estimates.CrossValidation",
        "hold-out": "resampling.estimates.HoldOut",
        "bootstrap": "resampling.estimates.Bootstrap",
        "rebalanced": "resampling.rebalanced.Rebalanced",
    }
)

FIRST = "perceptron"
"""The learner that the window opens with."""

DEMONSTRATIONS = Registry(
    {
        "version-space": "foundations.version_space.VersionSpace",
        "no-free-lunch": "foundations.free_lunch.NoFreeLunch",
        "information": "foundations.information.Information",
        "coin-likelihood": "foundations.coin.CoinLikelihood",
        "gaussian-likelihood": "foundations.gaussian.GaussianLikelihood",
        "noise-and-prior": "foundations.prior.NoiseAndPrior",
        "convolution": "foundations.convolution.Convolution",
        "optimiser-race": "optimise.surfaces.OptimiserRace",
        "friedman-test": "evaluation.friedman_steps.FriedmanTest",
    }
)
"""Runs that show an idea of the course, and make no model to predict with."""
