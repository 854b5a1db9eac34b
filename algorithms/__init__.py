"""Learning algorithms in numpy that report every step of their training."""

from algorithms import evaluation
from algorithms.core.errors import ConvergenceWarning, InputError
from algorithms.core.learner import Learner
from algorithms.core.model import Classifier, Model
from algorithms.core.standardised import Standardised
from algorithms.core.step import Facts, Phase, Step
from algorithms.kernel.svm import SVM
from algorithms.linear.logistic import LogisticRegression
from algorithms.linear.perceptron import Perceptron
from algorithms.linear.regression import LinearRegression
from algorithms.registry import LEARNERS
from algorithms.trees.cart import CART

__all__ = [
    "CART",
    "LEARNERS",
    "SVM",
    "Classifier",
    "ConvergenceWarning",
    "Facts",
    "InputError",
    "Learner",
    "LinearRegression",
    "LogisticRegression",
    "Model",
    "Perceptron",
    "Phase",
    "Standardised",
    "Step",
    "evaluation",
]
