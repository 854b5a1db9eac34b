"""Every learner, by its command-line name."""

from algorithms.core.learner import Learner
from algorithms.kernel.svm import SVM
from algorithms.linear.logistic import LogisticRegression
from algorithms.linear.perceptron import Perceptron
from algorithms.linear.regression import LinearRegression
from algorithms.trees.cart import CART

LEARNERS: dict[str, type[Learner]] = {
    "linear-regression": LinearRegression,
    "logistic-regression": LogisticRegression,
    "cart": CART,
    "perceptron": Perceptron,
    "svm": SVM,
}
