"""The runs that need no data."""

from itertools import product

import numpy as np
import pytest
from scipy import signal, stats

import algorithms as ml
from algorithms import Table
from tests.algorithms.arithmetic.audit import Among, Roughly, audits
from tests.algorithms.arithmetic.descent import Optimiser
from tests.algorithms.extremes import settings
from tests.support import clouds


def _code_lengths(p):
    """Huffman's, by merging the two lightest groups again and again."""
    groups, lengths = [[k] for k in range(len(p))], np.zeros(len(p))
    while len(groups) > 1:
        first, second, *groups = sorted(groups, key=lambda group: p[group].sum())
        groups.append(first + second)
        lengths[groups[-1]] += 1
    return lengths


@audits(ml.Information(), ml.Information(p=(8, 9, 3), q=(1, 2, 4), unit="nats"))
def information(run):
    p, q = (np.divide(counts, sum(counts)) for counts in (run.learner.p, run.learner.q))
    unit, outcomes = np.log(2) if run.learner.unit == "bits" else 1, iter(p)
    H, KL = stats.entropy(p) / unit, stats.entropy(p, q) / unit
    shown = {"p": p, "q": q, "count": len(p), "entropy": H, "divergence": KL, "gini": 1 - p @ p}
    shown |= {"cross_entropy": H + KL, "reverse": stats.entropy(q, p) / unit, "error": 1 - p.max()}
    shown |= {"code_p": p @ _code_lengths(p), "code_q": p @ _code_lengths(q)}
    shown |= {"most": np.log(len(p)) / unit, "bits": stats.entropy(p, base=2)}
    factors = {"entropy": -np.log(p) / unit, "cross_entropy": -np.log(q) / unit}
    factors["codes"] = _code_lengths(p)
    for step in run.steps:
        share = next(outcomes) if step.kind == "surprise" else p.max()
        terms = np.ravel([p, factors[step.kind]], "F") if step.kind in factors else p
        yield shown | {"share": share, "information": -np.log(share) / unit, "terms": terms}


@audits(ml.CoinLikelihood(), ml.CoinLikelihood(theta=0.9, tosses=(0, 1, 0)))
def coin(run):
    theta, tosses, seen = run.learner.theta, run.learner.tosses, 0
    for step in run.steps:
        seen += step.kind == "toss"
        chances, heads = stats.bernoulli.pmf(tosses[:seen], theta), sum(tosses[:seen])
        peak = stats.bernoulli.pmf(tosses, np.mean(tosses)).prod()
        shown = {"theta": theta, "rest": 1 - theta, "heads": heads, "tails": seen - heads}
        shown |= {"tossed": seen, "likelihood": chances.prod(), "before": chances[:-1].prod()}
        shown |= {"factor": chances[-1:].prod(), "log_likelihood": np.log(chances).sum()}
        shown |= {"slope": heads / theta - (seen - heads) / (1 - theta), "best": np.mean(tosses)}
        yield shown | {"peak": peak, "ratio": chances.prod() / peak}


@audits(ml.GaussianLikelihood())
def gaussian(run):
    x, mu, sigma, seen = np.array(run.learner.sample), run.learner.mu, run.learner.sigma, 0
    guessed = stats.norm.logpdf(x, mu, sigma).sum()
    for step in run.steps:
        seen += step.kind == "point"
        mu = x.mean() if step.kind == "mean" else mu
        sigma = x.std() if step.kind == "spread" else sigma
        logs = stats.norm.logpdf(x[:seen], mu, sigma)
        shown = {"mu": mu, "sigma": sigma, "count": len(x), "counted": seen, "x": x[seen - 1]}
        shown |= {"term": logs[-1:].sum(), "density": np.exp(logs[-1:].sum()), "terms": x}
        shown |= {"before": logs[:-1].sum(), "log_likelihood": logs.sum(), "guessed": guessed}
        yield shown | {"squares": len(x) * x.var(), "variance": x.var(), "unbiased": x.var(ddof=1)}


@audits(ml.NoiseAndPrior(), ml.NoiseAndPrior(sigma=0.7, tau=2, w=-1))
def noise_and_prior(run):
    learner, (x, y), seen = run.learner, np.transpose(run.learner.points), 0
    sigma, tau, misses = learner.sigma, learner.tau, y - learner.w * x
    shown = {"w": learner.w, "sigma": sigma, "tau": tau, "noise": sigma**2}
    shown |= {"penalty": (sigma / tau) ** 2, "constant": -stats.norm.logpdf(0, 0, sigma)}
    shown |= {"likeliest": x @ y / (x @ x), "probable": x @ y / (x @ x + shown["penalty"])}
    for step in run.steps:
        if step.kind == "point":
            k, seen = seen, seen + 1
            own = {"counted": seen, "x": x[k], "y": y[k], "distance": abs(misses[k])}
            own |= {
                "term": -stats.norm.logpdf(misses[k], 0, sigma),
                "loss": sum(misses[:seen] ** 2),
            }
        so_far = {"xy": x[:seen] @ y[:seen], "xx": x[:seen] @ x[:seen]}
        yield shown | so_far | (own if step.kind == "point" else {})


@audits(ml.Convolution(stride=2, padding=1, bias=-0.5), ml.Convolution(stride=3, relu=False))
def convolution(run):
    learner, image = run.learner, np.array(run.learner.image)
    size, stride, pool = int(len(learner.kernels[0]) ** 0.5), learner.stride, learner.pool_size
    kernels, padded = np.reshape(learner.kernels, (-1, size, size)), np.pad(image, learner.padding)
    maps = np.array([signal.correlate2d(padded, k, "valid")[::stride, ::stride] for k in kernels])
    maps, shown = maps + learner.bias, {"size": size, "stride": stride, "padding": learner.padding}
    shown |= dict(zip(("count", "rows", "columns"), maps.shape, strict=True))
    shown |= {"height": len(image), "width": image.shape[1], "pixels": image.size, "pool": pool}
    shown |= {"outputs": maps.size, "shared": kernels.size + len(kernels), "bias": learner.bias}
    shown |= {"dense": maps.size * (image.size + 1), "cells": maps[0].size}
    for step in run.steps:
        place = {name: step.values.get(name, 1) for name in ("kernel", "row", "column")}
        k, i, j = (number - 1 for number in place.values())
        if step.kind == "window":
            patch = padded[i * stride :, j * stride :][:size, :size]
            place |= {
                "result": maps[k, i, j],
                "terms": np.ravel([kernels[k].flat, patch.flat], "F"),
            }
        elif step.kind == "relu":
            place |= {"negative": np.sum(maps[k] < 0), "lowest": maps[k].min()}
            maps[k] = np.maximum(maps[k], 0)
            place["raised"] = maps[k].min()
        elif step.kind == "pool":
            block = maps[k, i * pool :, j * pool :][:pool, :pool]
            place |= {"result": block.max(), "terms": block}
        yield shown | place


@audits(ml.NoFreeLunch(), ml.NoFreeLunch(first="majority", second="zero", targets="smooth"))
def no_free_lunch(run):
    learner, tried = run.learner, []
    seen, unseen = (np.flatnonzero(np.equal(learner.seen, bit)) for bit in (1, 0))
    targets = list(product((0, 1), repeat=len(learner.seen)))
    targets = [t for t in targets if learner.targets == "all" or np.abs(np.diff(t)).sum() < 2]

    def mistakes(rule, target):
        nearest, most = (
            target[seen[abs(unseen[:, None] - seen).argmin(1)]],
            target[seen].mean() >= 0.5,
        )
        guesses = {"nearest": nearest, "contrary": 1 - nearest, "majority": most, "zero": 0}
        return np.sum(guesses[rule] != target[unseen])

    for step in run.steps:
        shown = {"size": len(learner.seen), "seen": len(seen), "unseen": len(unseen)}
        shown |= {"count": len(targets), "functions": 2 ** len(learner.seen)}
        tried += [tuple(map(int, step.values["target"]))] if step.kind == "target" else []
        for name, rule in zip("ab", (learner.first, learner.second), strict=True) if tried else ():
            wrong = [mistakes(rule, np.array(target)) for target in tried]
            shown |= {f"wrong_{name}": wrong[-1], f"error_{name}": wrong[-1] / len(unseen)}
            shown |= {f"total_{name}": sum(wrong), f"mean_{name}": np.mean(wrong) / len(unseen)}
            shown |= {"target": step.values["target"], "tried": len(tried)}
        yield shown
    assert sorted(tried) == targets


_TIED = (3, 2, 2), (5, 1, 4), (2, 2, 1), (9, 7, 8), (4, 4, 4)


@audits(ml.FriedmanTest(), ml.FriedmanTest(scores=_TIED, better="lower", tie_correction=True))
def friedman(run):
    learner, scores, sets = run.learner, np.array(run.learner.scores), 0
    (n, k), alpha = scores.shape, learner.alpha
    ranks = stats.rankdata(-scores if learner.better == "higher" else scores, axis=1)
    between = np.sum((ranks.mean(axis=0) - (k + 1) / 2) ** 2)
    chi2 = 12 * n / (k * (k + 1)) * between
    chi2 = stats.friedmanchisquare(*scores.T).statistic if learner.tie_correction else chi2
    F, degrees = (n - 1) * chi2 / (n * (k - 1) - chi2), (k - 1, (k - 1) * (n - 1))
    q = stats.studentized_range.ppf(1 - alpha, k, np.inf) / 2**0.5
    shown = {"k": k, "more": k + 1, "fewer": n - 1, "middle": (k + 1) / 2, "alpha": alpha, "q": q}
    shown |= {"between": between, "spread": np.sum((ranks - (k + 1) / 2) ** 2), "chi2": chi2}
    shown |= {"f": F, "statistic": F, "df1": degrees[0], "df2": degrees[1]}
    shown |= {"critical": stats.f.isf(alpha, *degrees), "cd": q * np.sqrt(k * (k + 1) / (6 * n))}
    for step in run.steps:
        sets += step.kind == "rank"
        sums = ranks[:sets].sum(axis=0)
        yield shown | {
            "sets": sets,
            "ranks": ranks[sets - 1],
            "sums": sums,
            "means": sums / (sets or 1),
        }


_SURFACES = {
    "two-minima": lambda w: (w[0] ** 2 - 4) ** 2 / 16 - w[0] / 4 + w[1] ** 2 / 2 + 1,
    "ravine": lambda w: w[0] ** 2 / 2 + 15 * w[1] ** 2,
    "saddle": lambda w: w[0] ** 2 / 2 + (w[1] ** 2 - 4) ** 2 / 16,
}


def _slope(J):
    """By central differences."""
    return lambda w: np.array([(J(w + h) - J(w - h)) / 2e-4 for h in 1e-4 * np.eye(2)])


@audits(*settings(ml.OptimiserRace(racers="all", max_iter=3)))
def race(run):
    learner, J = run.learner, _SURFACES[run.learner.surface]
    rules = [Optimiser(racer.solver, learner.momentum) for racer in run.steps[0].model.racers]
    for before, step in run.pairs:
        racers, now = step.model.racers, step.model.step
        shown = {"weights": racers[step.model.followed].weights}
        for k, (racer, rule) in enumerate(zip(racers, rules, strict=True)):
            if racer.move and racer.move.step == rule.t + 1:
                w, sampled = before.racers[k].weights, racer.solver in ("sgd", "minibatch")
                g = racer.move.gradient if sampled else _slope(J)(rule.ahead(w))
                moved = rule.move(w, g, racer.move.rate, _slope(_slope(J))(w))
                assert racer.weights == pytest.approx(moved["weights"], abs=1e-6)
                if k == step.model.followed:
                    shown = {name: Roughly(value, 1e-6) for name, value in moved.items()}
        losses = [J(racer.weights) for racer in racers]
        yield shown | {"step": now, "least": min(losses), "loss": losses[step.model.followed]}


_BIASES = (
    ml.VersionSpace(skip_conflicts=True),
    ml.VersionSpace(bias="specific", skip_conflicts=True),
)


@audits(*_BIASES, on=clouds(3, 10))
@audits(
    *_BIASES,
    on=(
        Table.of([*map(list, ("aba", "aaa", "bbc", "cba"))]),
        np.array([1, 1, 0, 0]),
    ),
)
def version_space(run):
    """By trying every hypothesis, or for numbers every box that stops just short of negatives."""
    X, positive, named = getattr(run.X, "codes", run.X), run.y == 1, isinstance(run.X, Table)

    def conditions(x):
        if named:
            return [(-np.inf, np.inf), *((code, code) for code in set(x))]
        edges = x[~positive]
        return product(
            [-np.inf, *np.nextafter(edges, np.inf)], [np.inf, *np.nextafter(edges, -np.inf)]
        )

    boxes = np.array(list(product(*map(conditions, X.T)))).transpose(0, 2, 1)
    boxes, taken, skipped = boxes[(boxes[:, 0] <= boxes[:, 1]).all(axis=1)], [], 0
    sizes = [*(len(set(x)) + 1 for x in X.T)]
    for step in run.steps:
        shown = {"count_before": len(boxes) + (not taken), "sizes": sizes}
        for row in step.focus:
            fits = ((boxes[:, 0] <= X[row]) & (X[row] <= boxes[:, 1])).all(axis=1) == positive[row]
            assert (step.kind == "skipped") == (not fits.any())
            taken += [X[row]] * bool(positive[row] and fits.any())
            boxes, skipped = boxes[fits] if fits.any() else boxes, skipped + (not fits.any())
            shown["row"] = row
        holds = (boxes[:, None, 0] <= boxes[:, 0]) & (boxes[:, None, 1] >= boxes[:, 1])
        general = boxes[holds.all(axis=2).sum(axis=0) == 1]
        assert sorted(step.detail["general"].tolist()) == sorted(general.tolist())
        corners = np.ravel([np.min(taken, axis=0), np.max(taken, axis=0)], "F") if taken else []
        counts = np.isfinite(general).sum(axis=(1, 2)) // (1 + named)
        narrow = np.sum(np.ptp(taken, axis=0) == 0) if named and taken else len(corners)
        specific = run.learner.bias == "specific"
        shown |= {"S": [] if named else corners, "G": Among(general.flat), "general": len(general)}
        shown |= {"h": Among(corners if specific else general[counts == counts.min()].flat)}
        shown |= {"conditions": narrow if specific else counts.min(), "skipped": skipped}
        shown |= {} if specific else {"ties": np.sum(counts == counts.min())}
        shown |= {"count": len(boxes) + (not taken)}
        yield shown | {"eliminated": shown["count_before"] - shown["count"]}
