"""A multilayer perceptron: forward to a loss, deltas back, and a change to every weight."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data, Takes
from algorithms.core.errors import InputError
from algorithms.core.i18n import N_, _
from algorithms.core.learner import NEURAL_NETWORKS
from algorithms.core.step import Run
from algorithms.core.wording import number
from algorithms.neural import units
from algorithms.neural.layers import Layout
from algorithms.neural.objective import NetworkLoss
from algorithms.neural.settings import BATCHED, NetworkSettings
from algorithms.neural.stopping import Schedule, given_validation, set_aside
from algorithms.neural.training import backpropagation
from algorithms.neural.training_steps import OBJECTIVE, pseudocode
from algorithms.optimise import descent
from algorithms.optimise.moves import Plan
from algorithms.optimise.rules import rule_of

_MOST_FOR_NEWTON = 400
_LARGEST_START = 1_000_000
"""Ten layers of larger weights could overflow."""
_OUTPUTS = {"logistic": units.LOGISTIC, "step": units.THRESHOLD}


class NeuralNetwork(NetworkSettings):
    title = N_("Neural network")
    chapter = NEURAL_NETWORKS
    classroom = {"hidden_layer_sizes": (4, 3), "batch_size": 16, "tol": 1e-3}
    takes = Takes(targets=True)
    usual_level = 0
    levels = (N_("Epoch"), N_("Batch"), N_("Layer"))
    objective = OBJECTIVE

    @property
    def pseudocode(self) -> Sequence[str]:
        return pseudocode(self.solver, self.early_stopping)

    @property
    def curves(self) -> Mapping[str, str]:
        return {"loss": N_("loss")} | (
            {"validation": N_("validation loss")} if self.early_stopping else {}
        )

    @property
    def max_points(self) -> int | None:
        """An update on every point at once must not hold up the window for long."""
        if self.solver not in ("gd", "newton"):
            return None
        return (
            10_000 if self.solver == "newton" else 4_000_000 // (sum(self.hidden_layer_sizes) + 4)
        )

    def layout_on(self, data: Data) -> Layout:
        classes, unit = len(data.classes), 1.0
        if classes == 1:
            raise InputError(_("All the points have one class; this learner needs at least two."))
        if classes:
            outputs, usual = (1, units.TWO_CLASS) if classes == 2 else (classes, units.MANY_CLASS)
        else:
            outputs, usual = data.y[0].size, units.LINEAR
        if self.is_active("target_unit"):
            y = data.y[data.active]
            spread = float((y - y[0]).std(axis=0).max())
            unit = self.target_unit or 10.0 ** round(
                math.log10(max(spread, 1e-30) if spread else 1)
            )
        sizes = (data.features, *self.hidden_layer_sizes, outputs)
        return Layout(
            sizes, units.ACTIVATIONS[self.activation], _OUTPUTS.get(self.output, usual), unit
        )

    def parts_of(self, data: Data) -> tuple[Data, Data | None]:
        """The rows that it learns from, and those that it is only scored on."""
        held = given_validation(data)
        if self.early_stopping and held is None:
            return set_aside(data, self.validation_fraction, self.random_state)
        return data, held

    def objective_on(self, data: Data) -> NetworkLoss:
        alpha = self.alpha * self.is_active("alpha")
        return NetworkLoss(self.layout_on(data), self.parts_of(data)[0], alpha, self.freeze_biases)

    def start_on(self, objective: Any) -> Array:
        """Glorot's uniform weights. A linear output starts at the target's mean."""
        layout: Layout = objective.layout
        if self.init is not None:
            w = np.array(self.init)
            if len(w) != layout.size:
                message = _(
                    "The start needs {expected} numbers (each neuron's weights, then its bias),"
                    " not {found}."
                )
                raise InputError(message.format(expected=layout.size, found=len(w)))
            if np.abs(w).max() > _LARGEST_START:
                message = _("No starting weight may be larger than {limit}.")
                raise InputError(message.format(limit=number(_LARGEST_START)))
            return w
        w = np.random.default_rng(self.random_state).uniform(-1, 1, layout.size)
        for layer in (layers := layout.layers(w)):
            layer *= math.sqrt(6 / (sum(layer.shape) - 1))
        if layout.output is units.LINEAR:
            layers[-1][:, -1] = objective.targets @ objective.shares
        return w

    def plan(self, objective: Any, w: Array, solver: str) -> Plan:
        points = len(objective.data.active)
        if solver == "newton" and (objective.size > _MOST_FOR_NEWTON or self.output == "step"):
            message = _(
                "Newton's method needs a smooth output and at most {limit} weights. Choose"
                " another solver."
            )
            raise InputError(message.format(limit=_MOST_FOR_NEWTON))
        batch = None
        if solver in ("sgd", *BATCHED):
            batch = 1 if solver == "sgd" else min(points, self.batch_size or 200)
        rate = objective.safe_rate(batch or points) / (4 if solver in descent.COASTING else 1)
        if solver == "adam":  # its rate is a distance, which wide layers add up many times over
            rate = min(0.02, 0.16 / max(objective.layout.sizes))
        rule = rule_of(solver, self.momentum, self.beta_1, self.beta_2)
        rate = self.learning_rate_init or float(f"{rate:.1g}")
        return Plan(rule, rate, batch, self.random_state if self.shuffle else None)

    def train(self, data: Data) -> Run:
        objective, held = self.objective_on(data), self.parts_of(data)[1]
        w = self.start_on(objective)
        plan, points = self.plan(objective, w, self.solver), len(objective.data.active)
        batches = math.ceil(points / (plan.batch or points))
        room = (data.budget - 3) // (batches * (2 * objective.layout.depth + 1) + 1)
        epochs = min(self.max_iter or min(2000, max(5, 10_000 // batches)), max(1, room))
        schedule = Schedule(
            self.solver,
            epochs,
            self.tol,
            self.n_iter_no_change,
            self.early_stopping,
            self.init is not None,
            epochs < (self.max_iter or 0),
        )
        return backpropagation(
            objective, NetworkLoss(objective.layout, held) if held else None, w, plan, schedule
        )
