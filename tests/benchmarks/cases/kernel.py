from sklearn import multiclass, svm

from algorithms import ECOC, SVM, SVR, OneVsOne, OneVsRest
from tests.benchmarks.cases import Case

_LINEAR = svm.SVC(kernel="linear")
_CODED = multiclass.OutputCodeClassifier(_LINEAR, random_state=38)
"""This seed draws the same four problems as ours."""

CASES = {
    "linear SVM": Case(SVM(kernel="linear"), "blobs", _LINEAR, seeks=(2000,), growth=100),
    "RBF SVM": Case(SVM(), "moons", svm.SVC(), seeks=(2000,), growth=100),
    "L2 Laplacian SVM": Case(SVM(kernel="laplacian-l2"), "moons", seeks=(2000,), growth=100),
    "SVR": Case(SVR(), "wave", svm.SVR(), seeks=(2000,), growth=100),
} | {
    f"{name} of linear SVMs": Case(learner, "three", rival, seeks=(2000,), growth=100)
    for name, learner, rival in (
        ("one against one", OneVsOne(), multiclass.OneVsOneClassifier(_LINEAR)),
        ("one against the rest", OneVsRest(), multiclass.OneVsRestClassifier(_LINEAR)),
        ("ECOC", ECOC(decoding="scores"), _CODED),
    )
}
