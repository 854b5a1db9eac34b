"""What a network says at each step."""

from collections.abc import Sequence
from functools import cache

from algorithms.core.i18n import N_
from algorithms.core.step import Phase
from algorithms.neural.layers import Layout
from algorithms.neural.units import SOFTMAX, THRESHOLD
from algorithms.optimise import phases

_RULES = {
    "momentum": N_("    v ← β v − η g,  θ ← θ + v"),
    "nesterov": N_("    v ← β v − η g(θ + β v),  θ ← θ + v"),
    "adam": N_("    θ ← θ − η m̂ / (√ŝ + ε)"),
    "newton": N_("    θ ← θ − η H⁻¹g, halving η if J would rise"),
}


def pseudocode(solver: str, early_stopping: bool) -> Sequence[str]:
    return (
        N_("choose θ; then each epoch, for each batch:"),
        N_("    forward, by layers: z ← W a + b,  a ← f(z)"),
        N_("    at the output: loss E,  δ ← ∂E/∂z"),
        N_("    back, by layers: δ ← f′(z) Wᵀδ;  g ← δ aᵀ"),
        _RULES.get(solver, N_("    θ ← θ − η g")),
        N_("until validation stops improving; keep the best θ")
        if early_stopping
        else N_("until the loss stops falling"),
    )


_START = Phase(
    "start",
    0,
    N_("Start"),
    N_("The {shape} network has {parameters} weights and biases, and starts with loss {loss}."),
    working="{count} = {parameters}\nJ = {loss:digits}",
)
_START_IN_UNITS = _START.but(
    sentence=N_(
        "The {shape} network has {parameters} weights and biases, learns the target in units of"
        " {target_unit}, and starts with loss {loss}."
    )
)


def start(layout: Layout) -> Phase:
    return (_START if layout.unit == 1 else _START_IN_UNITS).but(formula=layout.output.formula)


_FORWARD = Phase(
    "forward",
    1,
    N_("Go forward"),
    N_("Hidden layer {layer} weighs what reaches it from point {point:row}, and gives {outputs}."),
    working="z({neuron}) = {terms} = {z1}\nz = {z}\na = f(z) = {a}",
    level=2,
)
_OUTPUT = _FORWARD.but(
    sentence=N_(
        "The output layer gives {outputs} for point {point:row}, and should give {targets}."
    )
)
_LOSS = Phase(
    "loss",
    2,
    N_("Measure the error"),
    N_(
        "The loss of point {point:row} is {error}, and δ = {deltas} is how fast it grows with"
        " each output's net input."
    ),
    working="E = {total}\nδ({neuron}) = {a1} − {t1} = {d1}\nδ = {d}",
    level=2,
)
_CHAINED = "E = {total}\nδ({neuron}) = ({a1} − {t1}) × {a1} × (1 − {a1}) = {d1}\nδ = {d}"
_MISS = N_(
    "For point {point:row} the output less the target is δ = {deltas}, and only an output that is"
    " wrong will learn."
)
_BACKWARD = Phase(
    "backward",
    3,
    N_("Go back"),
    N_("The blame flows back along the weights to hidden layer {layer}, which gets δ = {deltas}."),
    working="δ({neuron}) = {slope} × ({terms}) = {d1}\nδ = {d}",
    level=2,
)


def sweeps(layout: Layout) -> list[tuple[Phase, int]]:
    """The steps that lead up to each update, with ``Sweep.layer`` for each."""
    hidden, output, inner = layout.hidden, layout.output, range(1, layout.depth)
    net = r"z_j = \sum_i w_{ji}\, a_i + b_j, \quad "
    forward = _FORWARD.but(formula=f"{net}a = {hidden.formula}")
    letter = "a_k" if output.activation is SOFTMAX else "a"
    last = _OUTPUT.but(formula=f"{net}{letter} = {output.activation.formula}")
    delta = r"(a - t)\, a\,(1 - a)" if output.chained else "a - t"
    loss = _LOSS.but(
        formula=rf"{output.formula}, \quad \delta = {delta}",
        working=_CHAINED if output.chained else _LOSS.working,
        sentence=_MISS if output is THRESHOLD else _LOSS.sentence,
    )
    backward = _BACKWARD.but(
        formula=rf"\delta_i = f'(z_i) \sum_j w_{{ji}}\, \delta_j, \quad f' = {hidden.slope_formula}"
    )
    return [
        *((forward, k) for k in inner),
        (last, layout.depth),
        (loss, 0),
        *((backward, -k) for k in reversed(inner)),
    ]


_UPDATE = Phase(
    "update",
    4,
    N_("Change weights"),
    N_(
        "Update {step} uses the gradient of {batch_size:points}; {name} changes most, from {old}"
        " to {new}."
    ),
    level=1,
)
_COAST = (
    "g = {its_gradient}\n"
    "{name} = {its_before} + {beta} × {by_velocity} − {rate} × g = {its_weights}"
)
_WORKINGS = {
    "momentum": _COAST,
    "nesterov": _COAST,
    "adam": "g = {its_gradient},  m̂ = {its_mean},  √ŝ = {its_spread}\n"
    "{name} = {its_before} − {rate} × m̂/(√ŝ + ε) = {its_weights}",
    "newton": "g = {its_gradient},  H⁻¹g = {its_direction}\n"
    "{name} = {its_before} − {rate} × H⁻¹g = {its_weights}",
}
_PLAIN = (
    r"g_{ji} = \frac{1}{|B|} \sum_B \delta_j\, a_i + \frac{\alpha}{n} w_{ji},"
    r" \quad w_{ji} \leftarrow w_{ji} - \eta\, g_{ji}"
)

IDLE = _UPDATE.but(
    sentence=N_("Update {step} finds nothing to correct, so no weight changes."),
    formula=r"\delta = a - t = 0",
)


def update(solver: str) -> Phase:
    if solver in _WORKINGS:
        return _UPDATE.but(formula=phases.UPDATES[solver].formula, working=_WORKINGS[solver])
    working = "g = {its_gradient}\n{name} = {its_before} − {rate} × {by_gradient} = {its_weights}"
    return _UPDATE.but(formula=_PLAIN, working=working)


OBJECTIVE = r"J = \frac{1}{n} \sum_i E_i + \frac{\alpha}{2n} {\Vert W \Vert}^2"
EPOCH = Phase(
    "epoch",
    5,
    N_("Score the epoch"),
    N_(
        "Epoch {epoch} has used every point once, and the loss has gone from {loss_before} to"
        " {loss}."
    ),
    OBJECTIVE,
    "J = {loss:digits}",
)
SETTLED = EPOCH.but(
    kind="converged",
    action=N_("Finish"),
    sentence=N_(
        "The loss has not improved by {tol} for {waited:epochs}, so training ends after epoch"
        " {epoch} with loss {loss}."
    ),
)
FLAT = SETTLED.but(
    sentence=N_("The ground is flat after epoch {epoch}, so training ends with loss {loss}.")
)
ALL_RIGHT = SETTLED.but(
    sentence=N_("Every output is right after epoch {epoch}, so no weight will change again.")
)
RETURNED = SETTLED.but(
    sentence=N_(
        "Training ends after epoch {epoch} and goes back to epoch {best_epoch}, where the"
        " validation loss was least, {best}."
    )
)
LIMIT = SETTLED.but(
    kind="limit",
    action=N_("Stop"),
    sentence=N_(
        "Stopped at the limit of {epochs:epochs} with loss {loss}, which may fall further."
    ),
)
LIMIT_RETURNED = LIMIT.but(
    sentence=N_(
        "Stopped at the limit of {epochs:epochs}, and went back to epoch {best_epoch}, where the"
        " validation loss was least, {best}."
    )
)
STILL_WRONG = LIMIT.but(
    sentence=N_(
        "Stopped at the limit of {epochs:epochs} with some outputs still wrong; a threshold"
        " neuron can"
        " learn only what one straight cut of its inputs separates."
    )
)
BADLY_SCALED = LIMIT.but(
    blames_scale=True,
    sentence=N_(
        "Stopped after {epoch:epochs} with loss {loss}; the features' scale is far from what"
        " neurons respond to, so standardise them."
    ),
)
BOUNCING = LIMIT.but(
    sentence=N_(
        "Stopped after {epoch:epochs} with loss {loss}, above the {first_loss} it started with,"
        " so lower the learning rate."
    )
)
DIVERGED = LIMIT.but(kind="diverged", sentence=phases.DIVERGED.sentence)
OVERFLOWING = DIVERGED.but(
    sentence=N_(
        "Training diverged: the next update would make the weights too large to work with, so lower"
        " the learning rate."
    )
)


@cache
def worded(phase: Phase, validated: bool, by_hand: bool) -> Phase:
    """With the validation loss if there is one, and nine figures only for a hand calculation."""
    working = phase.working + "\nJᵥₐₗ = {validation:digits}" * validated
    return phase.but(working=working if by_hand else working.replace(":digits", ""))
