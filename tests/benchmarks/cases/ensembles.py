import xgboost
from sklearn import ensemble, tree

from algorithms.ensembles.adaboost import AdaBoost
from algorithms.ensembles.bagging import Bagging
from algorithms.ensembles.forest import RandomForest, RandomSubspace
from algorithms.ensembles.gradient_boosting import GradientBoosting
from algorithms.ensembles.stump import DecisionStump
from algorithms.ensembles.xgboost import XGBoost
from tests.benchmarks.cases import SIZES, Case

_SUBSPACES = ensemble.BaggingClassifier(
    tree.DecisionTreeClassifier(), 20, max_features=1, bootstrap=False
)
_EXACT = xgboost.XGBClassifier(tree_method="exact", n_jobs=1)
_ROUNDS = "n_estimators", 50, 500

CASES = {
    "bagging": Case(
        Bagging(), "moons", ensemble.BaggingClassifier(), seeks=(2000,), rounds=_ROUNDS
    ),
    "random forest": Case(
        RandomForest(), "moons", ensemble.RandomForestClassifier(), seeks=(2000,), rounds=_ROUNDS
    ),
    "random subspace": Case(
        RandomSubspace(n_estimators=20, max_features=1),
        "moons",
        _SUBSPACES,
        seeks=(2000,),
        rounds=_ROUNDS,
    ),
    "stump": Case(DecisionStump(), "moons", tree.DecisionTreeClassifier(max_depth=1), SIZES),
    "AdaBoost": Case(AdaBoost(), "moons", ensemble.AdaBoostClassifier(), rounds=_ROUNDS),
    "AdaBoost, 500 rounds": Case(AdaBoost(n_estimators=500), "moons", seeks=(), far=(5, 500)),
    "gradient boosting": Case(
        GradientBoosting(),
        "moons",
        ensemble.GradientBoostingClassifier(),
        seeks=(2000,),
        rounds=_ROUNDS,
    ),
    "gradient boosting, 500 rounds": Case(
        GradientBoosting(task="regression", n_estimators=500), "wave", seeks=(), far=(5, 500)
    ),
    "XGBoost": Case(XGBoost(), "moons", _EXACT, seeks=(2000,), rounds=_ROUNDS),
}
