"""What is this most like? Nearest centroid, neighbours and clusters in pure Python."""

__version__ = "0.1.0"

# Each name is imported when it is first used, so that a short job starts quickly.
_HOMES = {
    "dataset": "Dataset",
    "errors": "CentroidsimError CsvError DataWarning",
    "evaluation": "accuracy_score confusion_matrix cross_val_score silhouette_score suggest_eps",
    "export": "export_python",
    "lab": "find_class_averages most_similar_cosine most_similar_euclid most_similar_manhattan",
    "metrics": "Metric angle chebyshev cosine euclidean hamming jaccard manhattan minkowski "
    "register_metric",
    "models.centroid": "NearestCentroid",
    "models.dbscan": "DBSCAN",
    "models.encoding": "OneHotEncoder",
    "models.kmeans": "KMeans",
    "models.knn": "KNeighborsClassifier",
    "models.pipeline": "Pipeline make_pipeline",
    "models.scaling": "MinMaxScaler StandardScaler",
    "pairwise": "pairwise_distances similarity_matrix",
    "plot.figure": "Figure",
    "plot.heat": "heatmap",
    "plot.points": "neighbors_plot scatter",
    "reading.api": "iter_csv read_csv",
    "samples": "load_iris load_penguins",
    "search.index": "Neighbor NeighborIndex",
    "splitting": "train_test_split",
    "storage": "load save",
    "vectors": "acos cosine_similarity dot jaccard_similarity norm",
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .dataset import Dataset as Dataset
    from .errors import CentroidsimError as CentroidsimError
    from .errors import CsvError as CsvError
    from .errors import DataWarning as DataWarning
    from .evaluation import accuracy_score as accuracy_score
    from .evaluation import confusion_matrix as confusion_matrix
    from .evaluation import cross_val_score as cross_val_score
    from .evaluation import silhouette_score as silhouette_score
    from .evaluation import suggest_eps as suggest_eps
    from .export import export_python as export_python
    from .lab import find_class_averages as find_class_averages
    from .lab import most_similar_cosine as most_similar_cosine
    from .lab import most_similar_euclid as most_similar_euclid
    from .lab import most_similar_manhattan as most_similar_manhattan
    from .metrics import Metric as Metric
    from .metrics import angle as angle
    from .metrics import chebyshev as chebyshev
    from .metrics import cosine as cosine
    from .metrics import euclidean as euclidean
    from .metrics import hamming as hamming
    from .metrics import jaccard as jaccard
    from .metrics import manhattan as manhattan
    from .metrics import minkowski as minkowski
    from .metrics import register_metric as register_metric
    from .models.centroid import NearestCentroid as NearestCentroid
    from .models.dbscan import DBSCAN as DBSCAN
    from .models.encoding import OneHotEncoder as OneHotEncoder
    from .models.kmeans import KMeans as KMeans
    from .models.knn import KNeighborsClassifier as KNeighborsClassifier
    from .models.pipeline import Pipeline as Pipeline
    from .models.pipeline import make_pipeline as make_pipeline
    from .models.scaling import MinMaxScaler as MinMaxScaler
    from .models.scaling import StandardScaler as StandardScaler
    from .pairwise import pairwise_distances as pairwise_distances
    from .pairwise import similarity_matrix as similarity_matrix
    from .plot.figure import Figure as Figure
    from .plot.heat import heatmap as heatmap
    from .plot.points import neighbors_plot as neighbors_plot
    from .plot.points import scatter as scatter
    from .reading.api import iter_csv as iter_csv
    from .reading.api import read_csv as read_csv
    from .samples import load_iris as load_iris
    from .samples import load_penguins as load_penguins
    from .search.index import Neighbor as Neighbor
    from .search.index import NeighborIndex as NeighborIndex
    from .splitting import train_test_split as train_test_split
    from .storage import load as load
    from .storage import save as save
    from .vectors import acos as acos
    from .vectors import cosine_similarity as cosine_similarity
    from .vectors import dot as dot
    from .vectors import jaccard_similarity as jaccard_similarity
    from .vectors import norm as norm
else:
    __all__ = sorted(_HOME_OF)

    def __getattr__(name: str) -> object:
        if name not in _HOME_OF:
            raise AttributeError(f"module 'centroidsim' has no attribute {name!r}")
        home = __import__(f"{__name__}.{_HOME_OF[name]}", fromlist=[name])
        globals()[name] = value = getattr(home, name)
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
