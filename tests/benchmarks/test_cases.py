from algorithms import LEARNERS
from tests.benchmarks.cases import each_learner


def test_every_learner_is_in_the_benchmark():
    assert set(LEARNERS.values()) <= {type(case.learner) for case in each_learner().values()}
