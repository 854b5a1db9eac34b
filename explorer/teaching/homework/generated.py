"""A small table from a seed, with a tree that is worth growing by hand."""

from typing import Any

import numpy as np

from algorithms.core.i18n import N_, _
from algorithms.core.parameters import Number, Settings, declare, seed
from explorer.document.dataset import Dataset

_CATEGORIES = {
    N_("price"): (N_("low"), N_("medium"), N_("high")),
    N_("brand"): (N_("known"), N_("new")),
    N_("reviews"): (N_("good", "reviews"), N_("mixed"), N_("poor")),
    N_("delivery"): (N_("fast"), N_("slow")),
    N_("size"): (N_("small"), N_("regular"), N_("large")),
    N_("warranty"): (N_("short"), N_("long")),
}
_QUANTITIES = {N_("discount"): range(0, 45, 5), N_("weight", "of goods"): range(1, 10)}


def _count(label: str, help: str, low: int, high: int) -> Number:
    return Number(label, help, whole=True, low=low, high=high)


class Shopping(Settings):
    rows: int = declare(12, _count(N_("Rows"), N_("How many rows the table has."), 6, 60))
    categories: int = declare(
        3, _count(N_("Categorical"), N_("How many attributes are categories."), 2, len(_CATEGORIES))
    )
    quantities: int = declare(
        0, _count(N_("Continuous"), N_("How many attributes are numbers."), 0, len(_QUANTITIES))
    )
    random_state: int = declare(1, seed())

    def _draw(self, random: "np.random.Generator", sizes: list[int]) -> Any:
        """Rows of codes, with a class last. It follows two attributes, but for one row."""
        while True:
            codes = random.integers(0, sizes, (self.rows, len(sizes)))
            pair = random.choice(len(sizes), 2, replace=False)
            merit = (codes / (np.array(sizes) - 1))[:, pair] @ random.uniform(0.6, 1, 2)
            label = merit > np.median(merit)
            label[random.integers(self.rows)] ^= True
            first, same = np.unique(codes, axis=0, return_index=True, return_inverse=True)[1:]
            label = label[first][same.ravel()]  # equal rows agree, so every leaf can be pure
            mixed = all(
                any(len(set(label[column == code])) > 1 for code in set(column))
                for column in codes.T
            )
            if mixed and 0.3 <= label.mean() <= 0.7 and np.ptp(codes, axis=0).all():
                return np.column_stack([codes, label])

    def dataset(self) -> Dataset:
        kinds = list(_CATEGORIES.items())[: self.categories]
        columns: dict[str, list[Any]] = {name: [*map(_, values)] for name, values in kinds}
        columns |= {k: list(v) for k, v in list(_QUANTITIES.items())[: self.quantities]}
        sizes = [len(values) for values in columns.values()]
        domains = [*columns.values(), [_("no"), _("yes")]]
        rows = [
            [values[code] for values, code in zip(domains, codes, strict=True)]
            for codes in self._draw(np.random.default_rng(self.random_state), sizes).tolist()
        ]
        orders = {k: domains[k] for k in (*range(self.categories), len(columns))}
        credit = _(
            "Generated. Rows: {rows}; categorical: {kinds}; continuous: {numbers}; seed: {seed}"
        )
        return Dataset.from_rows([*map(_, columns), _("buys")], rows, -1, orders).but(
            title=_("Shopping, seed {seed}").format(seed=self.random_state),
            credit=credit.format(
                rows=self.rows,
                kinds=self.categories,
                numbers=self.quantities,
                seed=self.random_state,
            ),
        )
