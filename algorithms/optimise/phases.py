"""What the optimisers say at each step."""

from algorithms.core.i18n import N_
from algorithms.core.step import Phase

START = Phase(
    "start",
    0,
    N_("Start"),
    N_("The search starts at θ = (w, b) = {weights}, where the loss is {loss}."),
    working="J = {loss}\n∇J = {gradient}",
)

_DESCEND = Phase(
    "update",
    3,
    N_("Step downhill"),
    N_("Update {step} moves against the gradient, and the loss goes from {loss_before} to {loss}."),
    r"\theta \leftarrow \theta - \eta\, \nabla J(\theta)",
    "∇J = {gradient}\nθ = {before} − {rate} × ∇J\n   = {weights}",
    lead=1,
)
UPDATES = {
    "gd": _DESCEND,
    "sgd": _DESCEND.but(
        action=N_("Learn from one point"),
        sentence=N_(
            "Update {step}, in pass {epoch}, follows the gradient of point {batch:row}"
            " alone, and the"
            " loss over all points goes from {loss_before} to {loss}."
        ),
        formula=r"\theta \leftarrow \theta - \eta\, \nabla J_i(\theta)",
        working=_DESCEND.working.replace("∇J", "∇Jᵢ"),
    ),
    "minibatch": _DESCEND.but(
        action=N_("Learn from a batch"),
        sentence=N_(
            "Update {step}, in pass {epoch}, follows the mean gradient of a batch of {batch_size},"
            " and the loss over all points goes from {loss_before} to {loss}."
        ),
        formula=r"\theta \leftarrow \theta - \frac{\eta}{|B|} \sum_{i \in B} \nabla J_i(\theta)",
    ),
    "momentum": _DESCEND.but(
        sentence=N_(
            "Update {step} adds a push downhill to what is left of the last move, and the loss goes"
            " from {loss_before} to {loss}."
        ),
        formula=r"\mathbf{v} \leftarrow \beta\,\mathbf{v} - \eta\, \nabla J(\theta), \quad"
        r" \theta \leftarrow \theta + \mathbf{v}",
        working="∇J = {gradient}\nv = {beta} × {velocity} − {rate} × ∇J\n"
        "θ = {before} + v = {weights}",
    ),
    "nesterov": _DESCEND.but(
        sentence=N_(
            "Update {step} coasts ahead on the last move and takes the gradient there, and the loss"
            " goes from {loss_before} to {loss}."
        ),
        formula=r"\mathbf{v} \leftarrow \beta\,\mathbf{v} - \eta\, \nabla J(\theta + \beta\,"
        r"\mathbf{v}), \quad \theta \leftarrow \theta + \mathbf{v}",
        working="∇J(θ + βv) = {gradient}\nv = {beta} × {velocity} − {rate} × ∇J\n"
        "θ = {before} + v = {weights}",
    ),
    "adam": _DESCEND.but(
        sentence=N_(
            "Update {step} divides each weight's average gradient by its usual size, and the loss"
            " goes from {loss_before} to {loss}."
        ),
        formula=r"\theta \leftarrow \theta - \eta\, \hat{\mathbf{m}} /"
        r" (\sqrt{\hat{\mathbf{s}}} + \epsilon)",
        working="m̂ = {mean}\n√ŝ = {spread}\nθ = {before} − {rate} × m̂/(√ŝ + ε) = {weights}",
    ),
    "newton": _DESCEND.but(
        action=N_("Take a Newton step"),
        sentence=N_(
            "Update {step} heads for the bottom of the bowl that fits here, and the loss goes from"
            " {loss_before} to {loss}."
        ),
        formula=r"\theta \leftarrow \theta - \eta\, H^{-1}\, \nabla J(\theta)",
        working="H⁻¹∇J = {direction}\nθ = {before} − {rate} × H⁻¹∇J\n   = {weights}",
    ),
}

_FIRST, _LAST = N_("choose the starting θ = (w, b)"), N_("until the gradient is about 0")
PSEUDOCODE = {
    solver: (_FIRST, *middle, _LAST)
    for solver, middle in {
        "gd": (N_("repeat:"), N_("    g ← gradient over all points"), N_("    θ ← θ − η g")),
        "sgd": (
            N_("repeat, for each point in shuffled order:"),
            N_("    g ← gradient of that point's loss"),
            N_("    θ ← θ − η g"),
        ),
        "minibatch": (
            N_("repeat, for each batch of shuffled points:"),
            N_("    g ← mean gradient over the batch"),
            N_("    θ ← θ − η g"),
        ),
        "momentum": (
            N_("repeat:"),
            N_("    g ← gradient over all points"),
            N_("    v ← β v − η g,  θ ← θ + v"),
        ),
        "nesterov": (
            N_("repeat:"),
            N_("    g ← gradient at θ + β v, over all points"),
            N_("    v ← β v − η g,  θ ← θ + v"),
        ),
        "adam": (
            N_("repeat, with g the gradient over all points:"),
            N_("    m̂, ŝ ← unbiased running means of g and g²"),
            N_("    θ ← θ − η m̂ / (√ŝ + ε)"),
        ),
        "newton": (
            N_("repeat:"),
            N_("    g, H ← gradient and Hessian over all points"),
            N_("    θ ← θ − η H⁻¹g, halving η if J would rise"),
        ),
    }.items()
}

CONVERGED = Phase(
    "converged",
    4,
    N_("Finish"),
    N_("The ground is flat after update {step}, so the loss is at its least, {loss}."),
    r"\nabla J(\theta) \approx \mathbf{0}",
    N_(
        "θ = (w, b) = {weights}\n∇J = {gradient}\n"
        "in scale-free units that is {steepness}; the tolerance is {tol}"
    ),
)
LIMIT = CONVERGED.but(
    kind="limit",
    action=N_("Stop"),
    sentence=N_("Stopped at the limit of {passes:passes} with loss {loss}, still going downhill."),
    formula=r"\nabla J(\theta) \ne \mathbf{0}",
)
BADLY_SCALED = LIMIT.but(
    sentence=N_(
        "Stopped at the limit of {passes:passes}: the features' scale makes the loss a long, narrow"
        " valley, so standardise them."
    ),
    blames_scale=True,
)
JITTERING = LIMIT.but(
    sentence=N_(
        "Stopped after {passes:passes} with loss {loss}; random batches disagree, so the weights"
        " wander instead of coming to rest."
    )
)
SWINGING = LIMIT.but(
    sentence=N_(
        "Stopped at the limit of {passes:passes} with loss {loss}; the weights still overshoot and"
        " swing back, so give them more passes."
    )
)
BOUNCING = LIMIT.but(
    sentence=N_(
        "Stopped at the limit of {passes:passes}: the steps bounce across the valley without"
        " settling, so lower the learning rate."
    )
)
STALLED = LIMIT.but(
    sentence=N_(
        "Stopped after update {step} with loss {loss}: the ground is not flat, but no Newton step"
        " goes lower, so try another start or solver."
    )
)
UNBOUNDED = LIMIT.but(
    sentence=N_(
        "Stopped after update {step}: the classes are separated and nothing penalises w, so the"
        " loss has no minimum and w would grow for ever."
    ),
    formula=r"J(c\,\theta) \to 0, \quad c \to \infty",
)
DIVERGED = LIMIT.but(
    kind="diverged",
    sentence=N_(
        "Training diverged at step {step}: the steps overshoot and the loss has grown to {loss},"
        " so lower the learning rate."
    ),
    formula=r"J(\theta) > J(\theta_0)",
    working=N_("η = {rate}, where {safe_rate} would be safe"),
)
