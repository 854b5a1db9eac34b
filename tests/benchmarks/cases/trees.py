from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from algorithms import C45, CART, ID3, ObliqueTree, RegressionTree
from tests.benchmarks.cases import SIZES, Case

CASES = {
    "CART": Case(CART(), "moons", DecisionTreeClassifier(), sizes=SIZES),
    "ID3": Case(ID3(), "moons", DecisionTreeClassifier(criterion="entropy"), sizes=SIZES),
    "C4.5": Case(C45(), "moons", sizes=SIZES),
    "regression tree": Case(RegressionTree(), "wave", DecisionTreeRegressor(), sizes=SIZES),
    "oblique tree": Case(ObliqueTree(), "moons", sizes=SIZES),
    "C4.5, pruned": Case(C45(pruning="pessimistic"), "moons", seeks=(2000,)),
    "CART on 20 features": Case(CART(), "redundant", seeks=(2000,)),
}
