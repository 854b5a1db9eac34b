"""A long walk, which carries on past a fault and reports each kind once."""

import argparse
import os
import sys
import tempfile
import traceback
from collections import Counter
from pathlib import Path
from time import process_time

import tests.conftest  # noqa: F401  (the tests' environment)
from explorer.files import documents
from tests.explorer.wandering.inspection import census
from tests.explorer.wandering.walk import walking

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("actions", type=int)
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--every", type=int, default=1000, help="actions between reports")
asked, folder, kinds = parser.parse_args(), Path(tempfile.mkdtemp()), Counter()
os.environ["ML_EXPLORER_HOME"] = str(folder / "home")


def report(walk, turn):
    """A function, so that no fault outlives its turn and keeps a window alive."""
    for fault in walk.take(turn):
        places = traceback.extract_tb(fault.__traceback__)[-1:]
        kind = (*((place.filename, place.lineno) for place in places), str(fault)[:20])
        kinds[kind] += 1
        if kinds[kind] == 1:
            saved = folder / f"fault-{turn}.mlexp"
            viewing = walk.user.window.presenter.viewing
            saved.write_text(documents.dumps(walk.user.state, viewing), "utf-8")
            print(*traceback.format_exception(fault, limit=-4), saved, sep="", flush=True)


with walking(asked.seed, folder) as walk:
    for turn in range(1, asked.actions + 1):
        report(walk, turn)
        if turn % asked.every == 0:
            counts = {"actions": turn, "faults": kinds.total(), "s": round(process_time())}
            counts |= census(walk.user.window)
            print(", ".join(f"{count} {name}" for name, count in counts.items()), flush=True)
    print(", ".join(f"{count} {name}" for name, count in sorted(walk.tally.items())))
sys.exit(bool(kinds))
