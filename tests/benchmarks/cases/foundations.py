from algorithms.foundations.version_space import VersionSpace
from tests.benchmarks.cases import Case

CASES = {
    "version space": Case(
        VersionSpace(skip_conflicts=True), "separable", sizes=(200, 2000), seeks=(2000,)
    )
}
