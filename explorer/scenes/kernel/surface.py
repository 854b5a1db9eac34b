"""A kernel model's values over the plane, on the full grid even where its sum has no shortcut."""

from functools import lru_cache

import numpy as np

from algorithms.core.arrays import Array
from algorithms.kernel.kernels import Kernel
from algorithms.kernel.model import KernelModel
from explorer.scenes.geometry import Viewport
from explorer.scenes.marks import Grid
from explorer.scenes.regions import GRID, sample

_FEW = 20
"""So few support vectors are quicker to sum."""
_PADDED = 2 * GRID


@lru_cache(2)
def _spectrum(kernel: Kernel, across: float, up: float) -> Array:
    from scipy import fft

    steps = fft.fftfreq(_PADDED, 1 / _PADDED)
    bump = kernel.surface(np.zeros((2, 1)), np.ones(1), across * steps, up * steps)
    return fft.rfft2(bump).real.astype(np.float32)


@sample.register
def _convolved(model: KernelModel, viewport: Viewport) -> tuple[Grid, Array]:
    """A kernel of distance makes f a convolution, once each weight is shared among four nodes.

    That errs no more than reading an exact grid between its nodes does.
    """
    vectors, weights = model.expansion
    places = vectors.T + model.basis.origin
    if model.surface_cost <= _FEW or not (
        model.basis.kernel.shift_free and viewport.holds(places).all()
    ):
        return sample.dispatch(object)(model, viewport)
    from scipy import fft

    grid, corner = viewport.grid(GRID), viewport.at(0, 0)
    cell = (viewport.at(1, 1) - corner) / (GRID - 1)
    places = (places - corner) / cell
    nodes = np.minimum(places.astype(int), GRID - 2)
    (i, j), (u, v) = nodes.T, (places - nodes).T
    heap = np.zeros((GRID, GRID), np.float32)
    for right, up in ((0, 0), (0, 1), (1, 0), (1, 1)):
        np.add.at(heap, (j + up, i + right), weights * abs(1 - right - u) * abs(1 - up - v))
    waves = fft.fft(fft.rfft(heap, _PADDED), _PADDED, axis=0)
    waves *= _spectrum(model.basis.kernel, *cell.tolist())
    values = fft.irfft(fft.ifft(waves, axis=0, overwrite_x=True)[:GRID])[:, :GRID]
    return grid, values.astype(float) + model.offset
