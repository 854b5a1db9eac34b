"""A small table, and ways to write, damage and read it back."""

HEADER = ["id", "length", "width", "colour", "kind"]
ROWS = [
    [1, 0.697, 1234.5, "green", "good"],
    [2, 0.774, -3.25, "dark", "bad"],
    [3, None, 0.264, "light green", "good"],
    [4, 0.608, 12, None, "bad"],
    [5, 0.556, 1e-05, "dark", "good"],
    [6, 0.403, 7, "green", "bad"],
]


def cells(dataset):
    return [[column.value(row) for column in dataset.columns] for row in range(len(dataset))]


def names(dataset, positions=None):
    return [
        dataset.columns[k].name
        for k in (range(len(dataset.columns)) if positions is None else positions)
    ]


def written(rows=(HEADER, *ROWS), separator=",", gap="", decimal=".", ending="\n", pad=""):
    def spelt(cell):
        word = (
            gap
            if cell is None
            else str(cell)
            if isinstance(cell, str)
            else str(cell).replace(".", decimal)
        )
        return f'"{word}"' if separator in word else pad + word + pad

    return "".join(separator.join(map(spelt, row)) + ending for row in rows)


def damaged(data, dice):
    data = bytearray(data)
    for _ in range(dice.randint(1, 4)):
        at = dice.randrange(len(data) + 1)
        bits = [
            b"",
            b'"',
            b",",
            b"\n",
            b";",
            b" ",
            b"-",
            b"%",
            b"e",
            b"\xff",
            b"[",
            b"null",
            b"9" * 400,
            dice.randbytes(2),
        ]
        data[at : at + dice.choice([0, 1, 1, 9, 9999 * (dice.random() < 0.2)])] = dice.choice(bits)
    return bytes(data)
