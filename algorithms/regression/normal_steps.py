"""What the normal equations say at each step."""

from algorithms.core.i18n import N_
from algorithms.core.step import Phase

_FREE_B = r", \quad I = \mathrm{diag}(1, \ldots, 1, 0)"
"""b is not penalised, so this I is not quite the identity."""
_FORM = N_("form XᵀX and Xᵀy")
_STACK, _SOLVE = N_("stack the rows (x, 1) into X"), N_("solve XᵀX θ = Xᵀy for θ = (w, b)")
PSEUDOCODE = (_STACK, _FORM, _SOLVE)
RIDGE_PSEUDOCODE = (
    _STACK,
    _FORM,
    N_("add α to the diagonal, except for b"),
    N_("solve (XᵀX + αI) θ = Xᵀy for θ = (w, b)"),
)
LOG_PSEUDOCODE = (N_("stack the rows (x, 1) into X, and let y ← ln y"), _FORM, _SOLVE)

START = Phase(
    "start",
    0,
    N_("Start"),
    N_("The matrix X gets a row (x, 1) for each point, and the vector y gets the targets."),
    r"X\theta \approx \mathbf{y}, \quad \theta = (\mathbf{w}, b)",
    N_("X is {points} × {size}\nJ = {loss} at θ = {weights}"),
)
START_POWERS = START.but(
    sentence=N_(
        "The matrix X gets a row for each point, with its powers up to degree {degree} and a 1,"
        " and the vector y gets the targets."
    )
)
_MATRICES = "XᵀX = ({first}, {second}{more})\nXᵀy = {moment}"
FORMED = Phase(
    "form",
    1,
    N_("Form XᵀX and Xᵀy"),
    N_(
        "Setting the gradient to zero gives {size} equations, whose numbers are sums over the"
        " points."
    ),
    r"X^{\mathsf{T}} X\, \theta = X^{\mathsf{T}} \mathbf{y}",
    _MATRICES,
)
FORMED_WEIGHTED = FORMED.but(
    sentence=N_(
        "Setting the gradient to zero gives {size} equations, whose numbers are sums in which each"
        " point counts by its weight."
    )
)
PENALISED = Phase(
    "penalise",
    2,
    N_("Add the ridge"),
    N_("The penalty adds α = {alpha} along the diagonal of XᵀX, except at b, which is left free."),
    r"(X^{\mathsf{T}} X + \alpha I)\, \theta = X^{\mathsf{T}} \mathbf{y}" + _FREE_B,
    N_("diagonal before: {plain}\ndiagonal after: {diagonal}"),
)
SINGULAR = Phase(
    "singular",
    2,
    N_("Try to invert"),
    N_(
        "XᵀX has rank {rank}, not {size}, because a column of X is constant or a mixture of the"
        " others, so many θ fit equally well."
    ),
    r"X\mathbf{v} = \mathbf{0} \;\Rightarrow\; X(\theta + t\,\mathbf{v}) = X\theta",
    N_("v = {idle}\nadding any multiple of v to θ changes no fitted value"),
)
TOO_FEW = SINGULAR.but(
    sentence=N_(
        "XᵀX has rank {rank}, not {size}, because {points:points} cannot pin down {size} weights,"
        " so many θ fit equally well."
    )
)
SOLVED = Phase(
    "converged",
    2,
    N_("Solve"),
    N_("Solving the equations gives the best fit at once, with loss {loss}."),
    r"\theta = (X^{\mathsf{T}} X)^{-1} X^{\mathsf{T}} \mathbf{y}",
    _MATRICES + "\nθ = (w, b) = {weights}",
)
RIDGE_SOLVED = SOLVED.but(
    sentence=N_("With the ridge the equations always have one solution, and its loss is {loss}."),
    formula=r"\theta = (X^{\mathsf{T}} X + \alpha I)^{-1} X^{\mathsf{T}} \mathbf{y}" + _FREE_B,
    working=SOLVED.working.replace("XᵀX", "XᵀX + αI"),
)
SHORTEST = SOLVED.but(
    sentence=N_(
        "XᵀX has no inverse, so of all the fits with the least loss, {loss}, this is the one with"
        " the least ||w||."
    ),
    formula=r"\min \Vert\mathbf{w}\Vert : \; " + FORMED.formula,
)
