"""The task, and every convention that its answer depends on, in words."""

from algorithms.core.i18n import N_, _
from algorithms.core.punctuation import series
from algorithms.trees.columns import Kind
from explorer.teaching.homework.assignment import Solution

# fmt: off
_SPLITS = {
    "multiway": N_("A categorical attribute gives a branch for every one of its values, even one"
                   " that no row at the node has, and is not used again below."),
    "binary": N_("A categorical attribute's values are divided into the two best groups, and it may"
                 " be used again below. Of equally good groupings, the answers show one."),
    "single": N_("A categorical attribute sets its best value against the rest, and may be used"
                 " again below. Of equally good values, the answers take the first."),
}
_IMPURITIES = {
    "Ent": N_("Ent(D) = −Σ p log₂ p, where p is each class's share of D, and 0 log₂ 0 = 0."),
    "Gini": N_("Gini(D) = 1 − Σ p², where p is each class's share of D."),
    "Err": N_("Err(D) = 1 − max p, where p is each class's share of D."),
}
_GAIN = N_("Gain(a) = {symbol}(D) − Σ |Dᵛ|/|D| × {symbol}(Dᵛ), summed over the branches Dᵛ of a.")
_INDEX = N_("Gini_index(a) = Σ |Dᵛ|/|D| × Gini(Dᵛ), summed over the branches Dᵛ of a. The least"
            " wins.")
_RATIO = N_("IV(a) = −Σ |Dᵛ|/|D| log₂(|Dᵛ|/|D|), and Gain_ratio(a) = Gain(a) ÷ IV(a).")
_FILTER = N_("Only attributes with at least the average gain compete, and the greatest ratio among"
             " them wins. The average is over the attributes that can split the node.")
_MIDPOINTS = N_("A continuous attribute is cut in two, midway between neighbouring values at the"
                " node, and may be cut again below. Its threshold is the one of greatest gain; of"
                " tied thresholds, the lowest.")
_BINNED = N_("{feature} may be cut only at {thresholds}.")
_ORDERED = N_("An ordered attribute is cut in two between neighbouring values.")
_MISSING = N_("“?” is a missing value. An attribute is scored on the rows that have it, and its"
              " gain is multiplied by their share of the node. A row that lacks the chosen"
              " attribute goes down every branch, weighted by the branch's share.")
_MISSING_IV = N_("In IV, the rows that lack the value count as one more branch.")
_LEAVES = N_("A node is a leaf when its rows have one class, or no attribute can split them. It"
             " takes its own majority class; an empty branch takes its parent's. Nothing is"
             " pruned.")
_SIZES = N_("A node needs {split} rows to be split, and each branch that gets any needs {leaf}.")
_TIES = N_("Of tied attributes any is right; the answers take the first in this order: {order}.")
_VOTES = N_("Of classes tied for a leaf any is right; the answers take the first in this order:"
            " {order}.")
_ROUNDING = N_("Scores are rounded to {places} decimal places, but the answers are worked out"
               " unrounded, so a last digit may differ from yours.")
# fmt: on


def task(solution: Solution) -> str:
    tree, target = solution.tree, solution.state.dataset.target
    depth = tree.search.rules.max_depth
    message = (
        _("Grow the whole {method} tree that predicts “{target}”.")
        if depth is None
        else _(
            "Choose the root of the {method} tree that predicts “{target}”, and label its branches."
        )
        if depth == 1
        else _("Grow the {method} tree that predicts “{target}”, to {depth} levels of splits.")
    )
    return message.format(method=solution.method, target=target and target.name, depth=depth)


def steps(solution: Solution) -> list[str]:
    root = solution.working(0)
    return [
        _("At the root, work out {impurity}, and for every attribute: {scores}.").format(
            impurity=root.impurity.name, scores=series(root.titles)
        ),
        _("Say which attribute is chosen, and point out any tie."),
        *[_("Do the same at every further node that is split.")] * (root.rules.max_depth != 1),
        _("Draw the tree, with the class of each leaf."),
    ]


def conventions(solution: Solution) -> list[str]:
    tree, root = solution.tree, solution.working(0)
    search, rules, symbol = tree.search, root.rules, root.criterion.symbol
    columns, features = search.columns, range(tree.n_features)
    ordered = [columns.kinds[f] == Kind.THRESHOLD for f in features if not root.numeric(f)]
    votes = dict.fromkeys([rules.favourite, *reversed(range(len(tree.classes)))])
    said = [
        _(_IMPURITIES[symbol]),
        _(_INDEX) if root.by_index else _(_GAIN).format(symbol=symbol),
        _("The greatest gain wins.") * (not (rules.ratio or root.by_index)),
        _(_RATIO) * rules.ratio,
        _("The greatest gain ratio wins.") * (rules.ratio and not rules.above_average),
        _(_FILTER) * rules.above_average,
        _(_SPLITS[columns.splits]) * (not all(ordered)),
        _(_ORDERED) * any(ordered),
        _(_MIDPOINTS) * any(root.numeric(f) and f not in columns.edges for f in features),
        *(
            _(_BINNED).format(feature=root.name(f), thresholds=series(f"{t:.9g}" for t in edges))
            for f, edges in columns.edges.items()
        ),
        _(_MISSING) * search.gappy,
        _(_MISSING_IV) * (search.gappy and rules.ratio),
        _(_LEAVES),
        _(_SIZES).format(split=rules.min_split, leaf=rules.min_leaf)
        * (rules.min_split > 2 or rules.min_leaf > 1),
        _(_TIES).format(order=root.listed(search.priority.tolist())),
        _(_VOTES).format(order=series(str(tree.classes[k]) for k in votes if k is not None)),
        _(_ROUNDING).format(places=solution.places),
    ]
    return [text for text in said if text]
