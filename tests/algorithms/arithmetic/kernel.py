"""SMO, for the SVM and for SVR, whose point i has the multipliers α⁺ᵢ and α⁻ᵢ."""

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import pairwise_kernels

from algorithms import SVM, SVR
from tests.algorithms.arithmetic.audit import audits, near
from tests.algorithms.extremes import settings
from tests.support import LI_HANG


def gram_of(learner, X):
    gamma = 1 / (X.shape[1] * X.var()) if learner.gamma == "scale" else learner.gamma
    if learner.kernel == "laplacian-l2":
        return np.exp(-gamma * cdist(X, X))
    numbers = {"gamma": gamma, "degree": learner.degree, "coef0": learner.coef0}
    return pairwise_kernels(X, metric=learner.kernel, filter_params=True, **numbers)


@audits(*settings(SVM(C=2, coef0=0.5, max_iter=12)), *settings(SVR(epsilon=0.3, max_iter=8)))
@audits(SVM(gamma=0.5, tol=0.05), SVR(tol=0.1))
@audits(SVM(kernel="linear", C=np.inf), on=LI_HANG)
def smo(run):
    learner, X, y, C = run.learner, run.X, run.y, run.learner.C
    n, regression = len(X), learner.task == "regression"
    if regression:
        signs = np.repeat([1, -1], n)
        targets = np.tile(y, 2) - signs * learner.epsilon
    else:
        signs = targets = np.where(y == y.max(), 1, -1)
    K = np.tile(gram_of(learner, X), (1 + regression, 1 + regression))
    alpha, updates = np.zeros(len(signs)), 0

    def standing():
        beta = alpha * signs
        wanted, norm = targets - K @ beta, beta @ K @ beta
        above, below = alpha > 1e-12, alpha < C - 1e-12
        floors = np.where(np.where(signs > 0, below, above), wanted, -np.inf)
        ceilings = np.where(np.where(signs > 0, above, below), wanted, np.inf)
        free = above & below
        b = wanted[free].mean() if free.any() else (floors.max() + ceilings.min()) / 2
        slack = np.maximum(signs * (wanted - b), 0).sum()
        shown = {"b": b, "dual": beta @ targets - norm / 2, "updates": updates, "tol": learner.tol}
        shown |= {"support": above.sum(), "free": free.sum(), "bound": np.sum(~below)}
        shown |= {"violation": max(floors.max() - ceilings.min(), 0)}
        shown["w"] = beta.reshape(-1, n).sum(axis=0) @ X
        shown |= {"primal": norm / 2 + C * slack if C < np.inf else norm / 2}
        return shown | {"width": 2 / np.sqrt(max(norm, 1e-99))}, wanted, floors, ceilings

    for step in run.steps:
        shown, wanted, floors, ceilings = standing()
        if step.kind in ("choose", "update"):
            i, j = step.focus + n * np.array([step.values[f"name_{k}"] == "α⁻" for k in "ij"])
            pull, curvature = wanted[i] - wanted[j], K[i, i] + K[j, j] - 2 * K[i, j]
            assert floors[i] == near(floors.max())
            assert ceilings[j] < floors[i]
            pair = {"i": i % n, "j": j % n, "b_i": wanted[i], "b_j": wanted[j], "pull": pull}
            pair |= {"alpha_i_before": alpha[i], "alpha_j_before": alpha[j]}
            if step.kind == "update":
                moves = np.array([signs[i], -signs[j]])
                room = np.where(moves > 0, C - alpha[[i, j]], alpha[[i, j]]).min()
                t = min(pull / curvature, room) if curvature > 0 else room
                alpha[[i, j]] += t * moves
                updates += 1
                shown = standing()[0] | {"curvature": curvature, "room": room, "step": t}
            shown |= pair | {"alpha_i": alpha[i], "alpha_j": alpha[j]}
        outputs = step.model.predict(X) if regression else step.model.decision_function(X)
        assert outputs == near((K @ (alpha * signs))[:n] + shown["b"])
        assert step.kind != "converged" or shown["violation"] <= learner.tol
        if C == np.inf:
            del shown["primal"]
            shown |= {"primal": shown["dual"]} if step.kind == "converged" else {}
        yield shown
