"""What is set: a table, the methods to grow trees by, and how far and how finely to work."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from algorithms import InputError, Learner
from algorithms.core.i18n import N_, _
from algorithms.core.parameters import Choice, Settings, declare
from algorithms.core.punctuation import series
from algorithms.core.wording import fill, number
from algorithms.trees.cart import CART
from algorithms.trees.id3 import C45, ID3
from algorithms.trees.learner import ClassTreeLearner
from algorithms.trees.model import ClassTree
from algorithms.trees.tree_steps import CLASS_REASONS
from explorer.document.state import State
from explorer.document.training import Training
from explorer.teaching.homework.working import Working
from explorer.teaching.practice.rounding import fixed

MOST_ROWS, MOST_FEATURES, MOST_NODES = 1000, 30, 300
METHODS: dict[str, type[ClassTreeLearner]] = {"ID3": ID3, "C4.5": C45, "CART": CART}
_CARRIED = ("attribute_priority", "tie_class", "binning", "n_bins")
"""Conventions that go from the window's tree to a tree of another method."""


class Terms(Settings):
    methods: str = declare(
        "ID3 C4.5",
        Choice(
            N_("Method"),
            N_("How each node's attribute is chosen."),
            options={
                "ID3 C4.5": N_("ID3 and C4.5"),
                "ID3": N_("ID3"),
                "C4.5": N_("C4.5"),
                "CART": N_("CART"),
            },
        ),
    )
    depth: str = declare(
        "0",
        Choice(
            N_("Grow"),
            N_("How much of the tree is asked for."),
            options={
                "0": N_("The whole tree"),
                "1": N_("The root only"),
                "2": N_("Two levels"),
                "3": N_("Three levels"),
            },
        ),
    )
    places: str = declare(
        "3",
        Choice(
            N_("Round to"),
            N_("The decimal places of every score."),
            options={
                "2": N_("2 places"),
                "3": N_("3 places"),
                "4": N_("4 places"),
                "6": N_("6 places"),
            },
        ),
    )

    @classmethod
    def suiting(cls, learner: Learner) -> "Terms":
        return cls(methods="CART") if method_of(learner) == "CART" else cls()


def method_of(learner: Learner) -> str | None:
    return next((name for name, kind in METHODS.items() if type(learner) is kind), None)


def posed(state: State, method: str, terms: Terms) -> State:
    """The document as that method's exercise: every column in use, and no pruning."""
    learner, kind, dataset = state.learner, METHODS[method], state.dataset
    if dataset.target is None or (dataset.target.numeric and learner.task == "regression"):
        raise InputError(_("Homework needs a target column of classes. Choose one under Edit."))
    if type(learner) is not kind:
        learner = kind(**{k: getattr(learner, k) for k in _CARRIED if method_of(learner)})
    learner = learner.replace(
        max_depth=int(terms.depth) or None, pruning="none", ccp_alpha=0.0, forced_splits=()
    )
    for count, limit, message in (
        (len(dataset), MOST_ROWS, N_("Homework takes a table of at most {limit} rows.")),
        (len(dataset.features), MOST_FEATURES, N_("Homework takes at most {limit} attributes.")),
    ):
        if count > limit:
            raise InputError(_(message).format(limit=number(limit)))
    if dataset.wide is None and dataset.features == dataset.numeric_features != list(dataset.axes):
        state = state.with_dataset(dataset.but(wide=True))
    return state.but(learner=learner, others=(), slot=0)


@dataclass(frozen=True, eq=False)
class Solution:
    """A posed state's tree, grown by the same learner that the window steps through."""

    state: State
    places: int

    @cached_property
    def training(self) -> Training:
        training = Training(self.state)
        training.advance()
        if training.failure:
            raise training.failure
        return training

    @cached_property
    def tree(self) -> ClassTree:
        tree: ClassTree = self.training.timeline.steps[-1].model
        if not tree.nodes.arity[0]:
            raise InputError(
                _("Nothing can be split: that needs two classes, and an attribute that varies.")
            )
        if tree.size > MOST_NODES:
            message = _("The tree has {count} nodes, too many to work by hand. Grow fewer levels.")
            raise InputError(message.format(count=number(tree.size)))
        return tree

    @property
    def method(self) -> str:
        return method_of(self.state.learner) or ""

    def working(self, node: int) -> Working:
        names = self.training.problem.names
        return Working(self.tree, node, names, partial(fixed, places=self.places))

    def leaf(self, node: int) -> str:
        """Why a node is a leaf, and of which class."""
        tree = self.tree
        fields = {"number": node + 1, "label": tree.classes.tolist()[tree.label[node]]}
        return fill(CLASS_REASONS[tree.stop(node)], fields, self.training.problem.names)

    def tied_vote(self, node: int) -> str:
        if len(tied := self.working(node).majorities) < 2:
            return ""
        message = _("The vote is tied between {classes}. Any of them is right.")
        return message.format(classes=series(map(str, self.tree.classes[np.array(tied)])))
