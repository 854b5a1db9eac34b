"""Kernel functions. Points are passed as columns, shape (features, points), for speed."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from algorithms.core.arrays import Array, at_least, grid_cells
from algorithms.core.data import Data
from algorithms.core.separability import contradiction, overlap

_BLOCK = 100_000
"""Kernel values worked out at a time: enough to be quick, few enough to stay in the cache."""
_FEW_FEATURES = 4
_MANY = 200
_NEAR = 100
"""Within this γ‖x‖², a difference of squares loses at most two figures."""
_FAINT = -230.0
"""Exponents stop here (10⁻¹⁰⁰), because arithmetic on vanishing numbers is many times slower."""


@cache
def _nodes(degree: int) -> tuple[Array, Array]:
    """Chebyshev's, from −1 to 1, and the matrix that turns values there into a series."""
    from numpy.polynomial import chebyshev

    nodes = chebyshev.chebpts1(degree + 1)
    return nodes, np.linalg.inv(chebyshev.chebvander(nodes, degree))


def _chebyshev(values: Array, degree: int) -> tuple[Array, Array, Array]:
    """Nodes that span ``values``, and the two factors of the matrix that interpolates from them."""
    from numpy.polynomial import chebyshev

    nodes, to_series = _nodes(degree)
    middle, half = (values.max() + values.min()) / 2, np.ptp(values) / 2 or 1.0
    return middle + half * nodes, to_series, chebyshev.chebvander((values - middle) / half, degree)


def _series(
    surface: Callable[[Array, Array], Array], xs: Array, ys: Array, degree: int
) -> tuple[Array, Array]:
    """Two factors whose rows, one for a y and one for an x, multiply to ``surface`` there."""
    few_xs, x_series, across = _chebyshev(xs, degree)
    few_ys, y_series, down = _chebyshev(ys, degree)
    return down @ (y_series @ surface(few_xs, few_ys) @ x_series.T), across


@dataclass(frozen=True)
class Kernel(ABC):
    gamma: float = 1.0
    degree: int = 3
    coef0: float = 0.0

    formula = ""
    shift_free = False
    """Moving all the points together leaves the trained model the same."""
    has_shortcut = True
    """``surface`` does not evaluate the kernel at every cell."""

    @abstractmethod
    def matrix(self, A: Array, B: Array) -> Array:
        """κ(a, b), with a row for each column of ``A``."""

    @abstractmethod
    def diagonal(self, A: Array) -> Array: ...

    def against(self, B: Array) -> Callable[[Array], Array]:
        """``matrix`` as a function of ``A``, for one that is asked again and again."""
        return partial(self.matrix, B=B)

    def combine(self, vectors: Array, weights: Array, B: Array) -> Array:
        """Σᵢ weights[i]·κ(vectors[i], b) for each column of ``B``."""
        width = max(1, _BLOCK // max(1, len(weights)))
        blocks = (B[:, start : start + width] for start in range(0, max(1, B.shape[1]), width))
        return np.concatenate([weights @ self.against(block)(vectors) for block in blocks])

    def surface(self, vectors: Array, weights: Array, xs: Array, ys: Array) -> Array:
        return self.combine(vectors, weights, grid_cells(xs, ys).T).reshape(len(ys), len(xs))

    def obstacle(self, X: Array, signs: Array) -> Array | None:
        """Rows that prove no boundary of this kernel separates the classes, if it finds any."""
        return contradiction(X, signs)

    def hampered_by_scale(self, data: Data) -> bool:
        """Whether standardising the features is likely to speed up a slow run."""
        return data.badly_scaled


class Linear(Kernel):
    formula = r"\mathbf{x}\cdot\mathbf{z}"
    shift_free = True

    def matrix(self, A: Array, B: Array) -> Array:
        return A.T.dot(B)

    def diagonal(self, A: Array) -> Array:
        return np.einsum("ij,ij->j", A, A)

    def obstacle(self, X: Array, signs: Array) -> Array | None:
        return overlap(X, signs)

    def hampered_by_scale(self, data: Data) -> bool:
        return bool(data.moments[1].max() > 50)


class _OfProduct(Kernel):
    """A function of γ x·z + r."""

    @abstractmethod
    def shape(self, products: Array) -> Array: ...

    def matrix(self, A: Array, B: Array) -> Array:
        products = (self.gamma * A).T.dot(B)
        products += self.coef0
        return self.shape(products)

    def diagonal(self, A: Array) -> Array:
        return self.shape(self.gamma * np.einsum("ij,ij->j", A, A) + self.coef0)


class Sigmoid(_OfProduct):
    formula = r"\tanh(\gamma\,\mathbf{x}\cdot\mathbf{z} + r)"
    has_shortcut = False

    def shape(self, products: Array) -> Array:
        return np.tanh(products, out=products)


class Polynomial(_OfProduct):
    formula = r"(\gamma\,\mathbf{x}\cdot\mathbf{z} + r)^d"

    def shape(self, products: Array) -> Array:
        power = products.copy()
        for _ in range(self.degree - 1):
            power *= products
        return power

    def surface(self, vectors: Array, weights: Array, xs: Array, ys: Array) -> Array:
        """A polynomial is fixed by its values on a small grid of Chebyshev nodes."""
        down, across = _series(partial(super().surface, vectors, weights), xs, ys, self.degree)
        return down @ across.T

    def obstacle(self, X: Array, signs: Array) -> Array | None:
        """Looks for an overlap among the monomials that the kernel spans."""
        from itertools import combinations_with_replacement
        from math import comb

        degrees = range(1, self.degree + 1) if self.coef0 else [self.degree]
        if comb(X.shape[1] + self.degree, self.degree) > 100:
            return contradiction(X, signs)
        if self.coef0:  # every lower power is there too, so moving the origin changes nothing
            X = X - X.mean(axis=0)
        X = X / (np.abs(X).max() or 1.0)
        terms = (t for d in degrees for t in combinations_with_replacement(range(X.shape[1]), d))
        return overlap(np.column_stack([X[:, term].prod(axis=1) for term in terms]), signs)


class _OfDistance(Kernel):
    """exp(−γ·distance), where the distance is a sum over the features."""

    shift_free = True
    metric = ""
    """SciPy's name for the distance."""

    def hampered_by_scale(self, data: Data) -> bool:
        return False

    @abstractmethod
    def term(self, differences: Array) -> Array: ...

    def distance(self, A: Array, B: Array) -> Array:
        if len(A) > _FEW_FEATURES:
            from scipy.spatial.distance import cdist

            return cdist(A.T, B.T, self.metric)
        total = self.term(B[0] - A[0, :, None])
        for feature in range(1, len(A)):
            total += self.term(B[feature] - A[feature, :, None])
        return total

    def matrix(self, A: Array, B: Array) -> Array:
        exponent = self.distance(A, B)
        exponent *= -self.gamma
        return np.exp(at_least(exponent, _FAINT), out=exponent)

    def diagonal(self, A: Array) -> Array:
        return np.ones(A.shape[1])

    def surface(self, vectors: Array, weights: Array, xs: Array, ys: Array) -> Array:
        """The kernel is a product of one factor an axis, so the grid is one matrix product."""
        if not self.has_shortcut:
            return super().surface(vectors, weights, xs, ys)
        down = self.matrix(vectors[1:], ys[None])
        down *= weights[:, None]
        return down.T @ self.matrix(vectors[:1], xs[None])


class Gaussian(_OfDistance):
    formula = r"\exp(-\gamma\,{\Vert\mathbf{x} - \mathbf{z}\Vert}^2),\; \gamma = 1/(2\sigma^2)"
    metric = "sqeuclidean"

    def term(self, differences: Array) -> Array:
        return np.square(differences, out=differences)

    def against(self, B: Array) -> Callable[[Array], Array]:
        """With many features, ‖a‖² + ‖b‖² − 2a·b is far cheaper, and as exact near the origin."""
        exact = super().against(B)
        if len(B) <= _FEW_FEATURES or not self.has_shortcut:
            return exact
        own = self.gamma * np.vecdot(B.T, B.T)

        def matrix(A: Array) -> Array:
            exponent = (2 * self.gamma * A).T.dot(B)
            exponent -= own
            exponent -= self.gamma * np.vecdot(A.T, A.T)[:, None]
            return np.exp(at_least(exponent, _FAINT), out=exponent)

        return matrix if own.max(initial=0) < _NEAR else exact

    def _degree(self, *axes: Array) -> int:
        """Of a series over these places that is exact to rounding."""
        return int(min(16 + 6 * self.gamma**0.5 * max(map(np.ptp, axes)), 1e6))

    def surface(self, vectors: Array, weights: Array, xs: Array, ys: Array) -> Array:
        exact, cells = partial(super().surface, vectors, weights), min(len(xs), len(ys))
        many = self.has_shortcut and min(len(weights), cells) > _MANY
        if many and (degree := self._degree(xs, ys)) < cells / 3:
            down, across = _series(exact, xs, ys, degree)
            return down @ across.T
        return exact(xs, ys)

    def combine(self, vectors: Array, weights: Array, B: Array) -> Array:
        """For many points of two features, a series is far cheaper."""
        count = min(len(weights), B.shape[1])
        many = self.has_shortcut and len(B) == 2 and count > _MANY
        if many and (degree := self._degree(*B)) < min(count / 8, 128):
            surface = partial(super().surface, vectors, weights)
            parts = np.array_split(B, 1 + B.shape[1] // 20_000, axis=1)
            factors = (_series(surface, part[0], part[1], degree) for part in parts)
            return np.concatenate([np.einsum("ij,ij->i", *pair) for pair in factors])
        return super().combine(vectors, weights, B)


class Laplacian(_OfDistance):
    """With the L1 distance, as in scikit-learn."""

    formula = r"\exp(-\gamma\,{\Vert\mathbf{x} - \mathbf{z}\Vert}_1)"
    metric = "cityblock"

    def term(self, differences: Array) -> Array:
        return np.abs(differences, out=differences)


class EuclideanLaplacian(Gaussian):
    """With the ordinary distance, as in Zhou's table 6.1."""

    formula = r"\exp(-\gamma\,{\Vert\mathbf{x} - \mathbf{z}\Vert}_2),\; \gamma = 1/\sigma"
    has_shortcut = False

    def distance(self, A: Array, B: Array) -> Array:
        squares = super().distance(A, B)
        return np.sqrt(squares, out=squares)


KERNELS: dict[str, type[Kernel]] = {
    "linear": Linear,
    "poly": Polynomial,
    "rbf": Gaussian,
    "laplacian": Laplacian,
    "laplacian-l2": EuclideanLaplacian,
    "sigmoid": Sigmoid,
}
