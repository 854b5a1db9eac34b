from sklearn import discriminant_analysis, naive_bayes

from algorithms.bayes.gaussian import GaussianBayes
from algorithms.bayes.lda import LDA
from algorithms.bayes.naive import NaiveBayes
from tests.benchmarks.cases import SIZES, Case

CASES = {
    "naive Bayes": Case(
        NaiveBayes(alpha=0, ddof=0), "moons", naive_bayes.GaussianNB(), sizes=SIZES
    ),
    "Gaussian Bayes": Case(
        GaussianBayes(), "three", discriminant_analysis.QuadraticDiscriminantAnalysis(), sizes=SIZES
    ),
    "LDA": Case(LDA(), "blobs", discriminant_analysis.LinearDiscriminantAnalysis(), sizes=SIZES),
}
