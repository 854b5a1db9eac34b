from functools import partial

import numpy as np
from sklearn import linear_model
from sklearn.compose import TransformedTargetRegressor
from sklearn.cross_decomposition import PLSRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, PolynomialFeatures

from algorithms import (
    PLS,
    ElasticNet,
    HuberRegression,
    Lasso,
    LinearRegression,
    LogisticRegression,
    LogLinearRegression,
    Perceptron,
    Ridge,
    SoftmaxRegression,
)
from explorer.document.state import for_classroom
from tests.benchmarks.cases import SIZES, Case

_SHIFT = 1000
_ON_LOGS = TransformedTargetRegressor(
    linear_model.LinearRegression(),
    transformer=make_pipeline(
        FunctionTransformer(partial(np.add, _SHIFT), partial(np.add, -_SHIFT), check_inverse=False),
        FunctionTransformer(np.log, np.exp, check_inverse=False),
    ),
    check_inverse=False,
)

CASES = {
    "perceptron, separable": Case(Perceptron(), "separable", sizes=SIZES, seeks=()),
    "perceptron": Case(Perceptron(max_iter=2), "moons"),
    "perceptron, 40 passes": Case(Perceptron(max_iter=40), "moons", seeks=(), update_bar=10),
    "logistic": Case(LogisticRegression(), "blobs", linear_model.LogisticRegression(), sizes=SIZES),
    "logistic by descent": Case(for_classroom(LogisticRegression), "moons"),
    "logistic SGD": Case(
        LogisticRegression(solver="sgd", max_iter=10), "moons", seeks=(), update_bar=10
    ),
    "linear regression": Case(
        LinearRegression(), "plane", linear_model.LinearRegression(), sizes=SIZES
    ),
    "linear regression by descent": Case(for_classroom(LinearRegression), "line"),
    "linear SGD": Case(
        LinearRegression(solver="sgd", max_iter=10), "plane", seeks=(), update_bar=10
    ),
    "dual perceptron": Case(Perceptron(form="dual", max_iter=2), "moons"),
    "dual perceptron, 40 passes": Case(
        Perceptron(form="dual", max_iter=40), "moons", seeks=(), update_bar=10
    ),
    "polynomial": Case(
        LinearRegression(degree=5),
        "wave",
        make_pipeline(PolynomialFeatures(5), linear_model.LinearRegression()),
        seeks=(2000,),
        wide=False,
    ),
    "ridge": Case(Ridge(), "plane", linear_model.Ridge(), sizes=SIZES),
    "lasso": Case(Lasso(), "plane", linear_model.Lasso(), sizes=SIZES),
    "elastic net": Case(ElasticNet(), "plane", linear_model.ElasticNet(), SIZES, seeks=(2000,)),
    "Huber": Case(HuberRegression(), "plane", linear_model.HuberRegressor(), sizes=SIZES),
    "log-linear": Case(LogLinearRegression(shift=_SHIFT), "plane", _ON_LOGS, SIZES, seeks=(2000,)),
    "PLS": Case(PLS(), "plane", PLSRegression(), sizes=SIZES),
    "softmax": Case(SoftmaxRegression(), "three", linear_model.LogisticRegression(), sizes=SIZES),
    "softmax SGD": Case(
        SoftmaxRegression(solver="sgd", max_iter=10), "three", seeks=(), update_bar=10
    ),
}
