"""Prints the speed tables. It measures and reports; it is not a test and never fails on a time.

Both times of each ratio go to standard error as they are measured, and then the worst ratios.
"""

import argparse
import os
import sys
import tempfile
import warnings

from tests.benchmarks import commands, edits, files, library, processes, views

PARTS = {
    part.__name__: part
    for part in (
        library.fits,
        library.updates,
        library.growth,
        views.seeks,
        views.histories,
        edits.drags,
        edits.retrains,
        edits.stalls,
        commands.commands,
        files.files,
        processes.processes,
    )
}


def _table(cells):
    rows, columns = (list(dict.fromkeys(cell[k] for cell in cells)) for k in (0, 1))
    texts = {cell[:2]: cell.text + " **missed**" * (not cell.met) for cell in cells}
    lines = [["", *columns], ["---"] * (len(columns) + 1)]
    lines += [[row, *(texts.get((row, column), "") for column in columns)] for row in rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _note(cell):
    print(
        f"{cell.row}, {cell.column}: {cell.text}{' MISSED' * (not cell.met)}",
        cell.detail,
        file=sys.stderr,
    )


def main():
    parser = argparse.ArgumentParser(prog="benchmark", description=__doc__)
    parser.add_argument("parts", nargs="*", help="any of: " + ", ".join(PARTS))
    parser.add_argument("--seed", type=int, default=0, help="of the data")
    parser.add_argument("--only", default="", help="parts of cases' families or names, with commas")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error("no such part: " + ", ".join(unknown))
    warnings.simplefilter("ignore")
    for name in arguments.parts or PARTS:
        cells = []
        for cell in PARTS[name](arguments.seed, arguments.only):
            _note(cell)
            cells.append(cell)
        print(f"### {PARTS[name].__doc__}", _table(cells), "", sep="\n\n", end="", flush=True)
        for cell in sorted((cell for cell in cells if cell.ratio), key=lambda c: c.ratio)[:8]:
            _note(cell._replace(row=f"Worst of {name}: {cell.row}"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["ML_EXPLORER_HOME"] = home
        main()
