"""Trees, node by node, with each row's weight passed down by hand."""

from itertools import combinations

import numpy as np
from scipy.stats import beta, entropy

import algorithms as ml
from tests.algorithms.arithmetic.audit import Among, Roughly, audits, near
from tests.support import clouds, messy, sloped, table_of


def midpoints(x):
    distinct = np.unique(x[~np.isnan(x)])
    return (distinct[1:] + distinct[:-1]) / 2


class Paper:
    """The tree so far: the weight of each row in each node, and each cut node's children."""

    def __init__(self, run):
        self.learner, self.y = run.learner, run.y
        self.X, self.attributes = getattr(run.X, "codes", run.X), getattr(run.X, "attributes", None)
        self.regression = run.learner.task == "regression"
        self.criterion = getattr(run.learner, "criterion", "entropy")
        self.classes = np.unique(run.y)
        self.nodes = [np.ones(len(run.y)) if run.weights is None else run.weights]
        self.children = {}

    def counts(self, w):
        return w @ (self.y[:, None] == self.classes)

    def impurity(self, w):
        if not w.any():
            return 0.0
        if self.regression:
            return np.average((self.y - np.average(self.y, weights=w)) ** 2, weights=w)
        p = self.counts(w) / w.sum()
        return {"gini": 1 - p @ p, "entropy": entropy(p, base=2), "error": 1 - p.max()}[
            self.criterion
        ]

    def output(self, w):
        if self.regression:
            return np.average(self.y, weights=w)
        return self.classes[np.flatnonzero(self.counts(w) > self.counts(w).max() - 1e-9)[-1]]

    def node(self, k):
        w = self.nodes[k]
        shown = {"number": k + 1, "points": np.sum(w > 0), "weight": w.sum()}
        if not w.any():
            return shown
        parts = [w.sum() * self.impurity(w)] if self.regression else self.counts(w)
        shown |= {"impurity": self.impurity(w), "arithmetic": Among([0, 1, w.sum(), *parts])}
        return shown | {"output" if self.regression else "label": self.output(w)}

    def cut(self, w, x, sides):
        """``sides`` says for each branch which rows with a value go down it."""
        parts = [w * side * ~np.isnan(x) for side in sides]
        sizes, impurities = np.sum(parts, axis=1), [*map(self.impurity, parts)]
        known, before = sizes.sum(), self.impurity(sum(parts))
        rho, score = known / w.sum(), sizes @ impurities / known
        gain, spread = rho * (before - score), entropy([*sizes, max(w.sum() - known, 0)], base=2)
        shown = {"known": known, "known_impurity": before, "rho": rho, "score": score, "gain": gain}
        shown |= {"intrinsic_value": spread, "gain_ratio": gain / (spread or 1)}
        shown |= {"left": sizes[0], "right": sizes[-1], "branches": len(parts)}
        shown |= {
            "terms": Among([known, *sizes, *impurities]),
            "lacking": np.sum(w * np.isnan(x) > 0),
        }
        shown["shares"] = sizes / known
        below = [part + w * np.isnan(x) * part.sum() / known for part in parts]
        return shown, below

    def candidates(self, w, feature):
        x, kind = self.X[:, feature], self.attributes and self.attributes[feature]
        if kind and kind.values and self.learner.splits == "multiway":
            return [[x == code for code in range(len(kind.values))]]
        if kind and kind.values and not kind.ordered:
            codes = range(len(kind.values))
            lefts = [np.isin(x, group) for n in codes for group in combinations(codes, n)]
        else:
            lefts = [x <= threshold for threshold in midpoints(x[w > 0])]
        return [[left, ~left] for left in lefts]

    def told_cut(self, step):
        """The cut that the step names, once it is seen to be the best along its feature."""
        said, w = step.values, self.nodes[step.values["node"]]
        if "normal" in step.detail:
            x = self.X @ step.detail["normal"]
            shown, below = self.cut(w, x, [x <= said["threshold"], x > said["threshold"]])
            return shown | {k: Roughly({**said, **step.detail}[k], 0) for k in _SLANT}, below
        x, options = self.X[:, said["feature"]], self.candidates(w, said["feature"])
        named = {"feature": said["feature"]}
        if "threshold" in said:
            left = x <= said["threshold"]
            if not (self.attributes and self.attributes[said["feature"]].values):
                cuts = midpoints(x[w > 0])
                named["limit"] = named["threshold"] = cuts[abs(cuts - said["threshold"]).argmin()]
        elif "group" in said:
            names = self.attributes[said["feature"]].values
            left = np.isin(x, [code for code, name in enumerate(names) if name in said["group"]])
        shown, below = self.cut(w, x, [left, ~left] if "left" in said else options[0])
        assert shown["gain"] == near(max(self.cut(w, x, sides)[0]["gain"] for sides in options))
        return shown | named, below

    def leaves(self, k=0):
        below = self.children.get(k)
        return [leaf for child in below for leaf in self.leaves(child)] if below else [k]

    def cuts(self, k=0):
        below = self.children.get(k, ())
        return [k] * bool(below) + [cut for child in below for cut in self.cuts(child)]

    def depth(self, k=0):
        return max((1 + self.depth(child) for child in self.children.get(k, ())), default=0)

    def expected_errors(self, k):
        counts = self.counts(self.nodes[k])
        wrong = counts.sum() - counts.max()
        rate = beta.ppf(1 - self.learner.confidence, wrong + 1, counts.max())
        return {"wrong": wrong, "rate": rate, "as_leaf": rate * counts.sum()}

    def cost(self, k):
        return self.impurity(self.nodes[k]) * self.nodes[k].sum() / self.nodes[0].sum()

    def errors(self, predicted, y):
        return (predicted - y) ** 2 if self.regression else predicted != y


_SLANT = "normal", "threshold", "limit"
_EACH = ml.ID3(max_depth=2), ml.C45(max_depth=2), ml.CART(max_depth=2)


@audits(*_EACH, ml.RegressionTree(max_depth=2), on=messy(1, 40))
@audits(ml.ID3(), ml.C45(average_gain_filter=False), on=table_of("watermelon-2.0"))
@audits(*_EACH, ml.CART(criterion="error"), ml.RegressionTree(max_depth=3), ml.ObliqueTree())
@audits(ml.C45(pruning="pessimistic"), ml.CART(ccp_alpha=0.05))
@audits(
    *(ml.CART(pruning=pruning, max_depth=3) for pruning in ("pre", "post")),
    validation=tuple(part[20:] for part in clouds(3, 40)),
)
@audits(ml.RegressionTree(pruning="post", max_depth=3), validation=sloped(1, 20))
def tree(run):
    paper, rivals, held = Paper(run), [], run.validation
    for before, step in run.pairs:
        k = step.values.get("node")
        shown = {} if k is None else paper.node(k)
        if k is not None and not paper.nodes[k].any():
            parent = next(p for p, below in paper.children.items() if k in below)
            shown = paper.node(parent) | shown | {"impurity": 0, "arithmetic": Among([0, 1])}
        if step.kind == "node":
            rivals, shown["offered"] = [], step.detail["offered"]
        if "gain" in step.values:
            cut, below = paper.told_cut(step)
            shown |= cut
            rivals += [cut] * (step.kind == "sweep")
        elif step.kind == "sweep":
            shown["feature"] = step.values["feature"]
        if step.kind == "split":
            shown |= _chosen(run.learner, shown, rivals) | {"rivals": step.detail["rivals"]}
            paper.children[k] = range(len(paper.nodes), len(paper.nodes) + len(below))
            paper.nodes += below
            assert step.model.weight[paper.children[k]] == near(np.sum(below, axis=1))
        elif step.kind in ("prune", "keep"):
            shown |= _verdict(paper, step, before, held)
            if step.kind == "prune":
                paper.children.pop(k, None)
        leaves = paper.leaves()
        assert step.model.n_leaves == len(leaves)
        if not np.isnan(paper.X).any():
            for w in filter(np.any, (paper.nodes[leaf] for leaf in leaves)):
                alike = np.isclose if paper.regression else np.equal
                assert alike(step.model.predict(run.X)[w > 0], paper.output(w)).all()
        if k is None:
            total = paper.nodes[0].sum()
            errors = paper.errors(step.model.predict(run.X), run.y) @ paper.nodes[0]
            shown = {"leaves": len(leaves), "depth": paper.depth(), "weight": total}
            shown |= {"errors": errors, "error_rate": errors / total}
        yield shown


def _chosen(learner, cut, rivals):
    ratio = isinstance(learner, ml.C45)
    mean = np.mean([rival["gain"] for rival in rivals])
    least, merit = mean * (ratio and learner.average_gain_filter), "gain_ratio" if ratio else "gain"
    assert cut[merit] == near(max(r[merit] for r in rivals if r["gain"] >= least - 1e-12))
    return {"mean_gain": mean}


def _verdict(paper, step, before, held):
    k, learner = step.values["node"], paper.learner
    leaves = paper.leaves(k)
    if learner.pruning == "pessimistic":
        shown = paper.expected_errors(k)
        shown["as_subtree"] = sum(paper.expected_errors(leaf)["as_leaf"] for leaf in leaves)
        assert (step.kind == "prune") == (shown["as_leaf"] <= shown["as_subtree"])
        return shown
    if learner.ccp_alpha:

        def strength(k):
            below = paper.leaves(k)
            return (paper.cost(k) - sum(map(paper.cost, below))) / (len(below) - 1)

        assert strength(k) == near(min(map(strength, paper.cuts())))
        assert (step.kind == "prune") == (strength(k) <= learner.ccp_alpha)
        shown = {"as_leaf": paper.cost(k), "as_subtree": sum(map(paper.cost, leaves))}
        return shown | {"leaves": len(leaves), "alpha": strength(k), "ccp_alpha": learner.ccp_alpha}
    X, y = held
    as_subtree, flow = before.predict(X), before.apply(X)
    as_leaf = np.where(np.isin(flow, leaves), paper.output(paper.nodes[k]), as_subtree)
    leaf, subtree = (paper.errors(predicted, y).sum() for predicted in (as_leaf, as_subtree))
    assert (step.kind == "prune") == (
        leaf <= subtree if learner.pruning == "pre" else leaf < subtree
    )
    totals = np.array([leaf, subtree] if learner.pruning == "pre" else [subtree, leaf])
    totals = totals if paper.regression else len(y) - totals
    shown = {"held": len(y), "total_before": totals[0], "total_after": totals[1]}
    return shown | {"before": totals[0] / len(y), "after": totals[1] / len(y)}


@audits(ml.DecisionStump())
def stump(run):
    X, y = run.X, run.y
    w = np.ones(len(y)) if run.weights is None else run.weights
    w, labels, best = w / w.sum(), np.unique(y), []

    def sides(x, threshold):
        left = x <= threshold
        pairs = [(a, b) for a in labels for b in labels if a != b or len(labels) > 2]
        return {(a, b): (w @ (left & (y != a)), w @ (~left & (y != b))) for a, b in pairs}

    for step in run.steps:
        said = step.values
        if step.kind == "start":
            shown = {"below": said["below"], "error": min(w @ (y != label) for label in labels)}
        else:
            x = X[:, said["feature"]]
            cuts = midpoints(x)
            threshold = cuts[abs(cuts - said["threshold"]).argmin()]
            wrong = sides(x, threshold)[said["below"], said["above"]]
            best.append(min(sum(pair) for cut in cuts for pair in sides(x, cut).values()))
            assert sum(wrong) == near(best[-1] if step.kind == "sweep" else min(best))
            shown = {name: said[name] for name in ("feature", "below", "above")}
            shown |= {"threshold": threshold, "wrong_below": wrong[0], "wrong_above": wrong[1]}
            shown["error"] = sum(wrong)
        assert w @ (step.model.predict(X) != y) == near(shown["error"])
        yield shown
