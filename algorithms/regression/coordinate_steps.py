"""What coordinate descent says at each step."""

from algorithms.core.i18n import N_
from algorithms.core.step import Phase

LEVELS = (N_("Sweep", "pass"), N_("Weight"))
_RHO = r"\rho_j = \frac{1}{n} \sum_i x_{ij}\, r_i^{(j)}, \quad "

START = Phase(
    "start",
    0,
    N_("Start"),
    N_("Every weight starts at 0, so the fit is flat at the mean of y, {b}."),
    r"\mathbf{w} = \mathbf{0}, \quad b = \bar y - \mathbf{w}\cdot\bar{\mathbf{x}}",
    "J = {loss}",
)
_MOVED = N_(
    "Sweep {sweep} holds the other weights still and moves {name} from {old} to its best value,"
    " {new}; the loss is now {loss}."
)
_ZEROED = N_(
    "In sweep {sweep} the pull on {name}, ρ = {rho}, is within the threshold ±{l1}, so {name} is"
    " exactly 0."
)
_CONSTANT = N_("The column of {name} is constant and can explain nothing, so {name} stays 0.")


class Wording:
    """One penalty's way of putting an update."""

    def __init__(self, rule: str, formula: str, working: str) -> None:
        self.pseudocode = (
            N_("w ← 0; centre x and y; zⱼ ← variance of xⱼ"),
            N_("repeat, for each weight wⱼ in turn:"),
            N_("    ρ ← mean of xⱼ × (residual without xⱼ)"),
            rule,
            N_("until no weight can do better"),
        )
        moved = Phase("update", 3, N_("Update one weight"), _MOVED, _RHO + formula, working, lead=1)
        zeroed = moved.but(kind="zeroed", sentence=_ZEROED)
        constant = moved.but(sentence=_CONSTANT, working="z = 0")
        self._phases = [(phase.but(level=1), phase) for phase in (moved, zeroed, constant)]

    def of(self, constant: bool, zeroed: bool, last: bool) -> Phase:
        return self._phases[2 if constant else zeroed][last]


_SHRINK = "S(ρ, {l1}) = sign(ρ) × max(|ρ| − {l1}, 0) = {shrunk}\n"
RIDGE = Wording(
    "    wⱼ ← ρ / (zⱼ + α/n)",
    r"w_j \leftarrow \frac{\rho_j}{z_j + \alpha / n}",
    "ρ = {rho},  z = {z},  α/n = {l2}\n{name} = {rho} / ({z} + {l2}) = {new}",
)
LASSO = Wording(
    N_("    wⱼ ← S(ρ, α) / zⱼ, the soft threshold"),
    r"w_j \leftarrow \frac{S(\rho_j, \alpha)}{z_j}",
    "ρ = {rho},  z = {z}\n" + _SHRINK + "{name} = {shrunk} / {z} = {new}",
)
ELASTIC_NET = Wording(
    "    wⱼ ← S(ρ, αq) / (zⱼ + α(1 − q))",
    r"w_j \leftarrow \frac{S(\rho_j, \alpha q)}{z_j + \alpha (1 - q)}",
    "ρ = {rho},  z = {z}\n" + _SHRINK + "{name} = {shrunk} / ({z} + {l2}) = {new}",
)

CONVERGED = Phase(
    "converged",
    4,
    N_("Finish"),
    N_("After sweep {sweeps} no weight can do better, so the loss is at its least, {loss}."),
    r"0 \in \partial J / \partial w_j \quad \forall j",
    N_("w = {w},  b = {b}\nJ = error {error} + penalty {penalty} = {loss}"),
)
SPARSE = CONVERGED.but(
    sentence=N_(
        "After sweep {sweeps} no weight can do better: the loss is at its least, {loss}, with"
        " {zeros} of the {count} weights exactly 0."
    )
)
LIMIT = CONVERGED.but(
    kind="limit",
    action=N_("Stop"),
    sentence=N_(
        "Stopped at the limit of {sweeps:passes}, still going downhill: the more alike the columns"
        " are, the smaller each step of the zigzag."
    ),
    formula=r"\exists j : \; 0 \notin \partial J / \partial w_j",
)
OFF_CENTRE = LIMIT.but(
    sentence=N_(
        "Stopped at the limit of {sweeps:passes}: at this scale the powers of x are almost alike,"
        " so standardise the features."
    ),
    blames_scale=True,
)
