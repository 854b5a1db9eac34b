from sklearn import cluster, decomposition, manifold

from algorithms import PCA, TSNE, KMeans
from tests.benchmarks.cases import SIZES, Case

CASES = {
    "k-means": Case(KMeans(), "three", cluster.KMeans(3, tol=0, random_state=0), sizes=SIZES),
    "PCA, solved at once": Case(
        PCA(n_components=2, max_iter=0), "wide", decomposition.PCA(2), seeks=()
    ),
    "PCA": Case(PCA(n_components=2), "wide"),
    "PCA on the plane": Case(PCA(n_components=1), "blobs"),
    "t-SNE": Case(
        TSNE(max_iter=500),
        "wide",
        manifold.TSNE(max_iter=500),
        sizes=(200, 2000),
        seeks=(2000,),
        growth=100,
        rounds=("max_iter", 250, 2500),
    ),
    "t-SNE on the plane": Case(TSNE(max_iter=250), "three", seeks=(2000,)),
}
