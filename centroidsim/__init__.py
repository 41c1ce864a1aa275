"""What is this most like? Nearest centroid, neighbours and clusters in pure Python."""

# This file keeps to what Python 2 can parse, so that any old Python gets as far as the check.
import sys

__version__ = "0.4.0"

if sys.version_info < (3, 15):  # noqa: UP036
    sys.exit(
        "centroidsim needs Python 3.15 or later, and this is Python " + sys.version.split()[0] + "."
    )

_MODULES = {
    "workflows.averaging": "find_class_averages most_similar_cosine most_similar_euclid "
    "most_similar_manhattan",
    "data.dataset": "Dataset",
    "errors": "CentroidsimError CsvError DataWarning",
    "evaluation.clusters": "choose_k silhouette_score suggest_eps",
    "evaluation.report": "Report",
    "selection.scores": "accuracy_score confusion_matrix",
    "selection.validation": "cross_val_score",
    "selection.splitting": "train_test_split",
    "export.c": "export_c",
    "export.files": "export_file",
    "export.python": "export_python heap_bytes",
    "export.tables": "table_bytes",
    "features.catalog": "discriminant gower mahalanobis register_metric relevance robust "
    "standardized",
    "metrics": "Metric angle chebyshev cosine euclidean hamming jaccard manhattan minkowski",
    "estimators.centroid": "NearestCentroid",
    "estimators.dbscan": "DBSCAN",
    "estimators.kmeans": "KMeans",
    "estimators.knn": "KNeighborsClassifier KNeighborsRegressor",
    "estimators.mahalanobis": "MahalanobisCentroid",
    "estimators.novelty": "NoveltyDetector",
    "estimators.pipeline": "Pipeline make_pipeline",
    "estimators.windowing": "WindowFeatures",
    "store.vectors": "VectorStore",
    "core.reasons": "Explanation",
    "plot.figure": "Figure",
    "plot.heat": "heatmap",
    "plot.points": "kdtree_plot neighbors_plot scatter",
    "plot.regions": "decision_plot",
    "plot.results": "confusion_plot reason_plot score_plot",
    "reading.functions": "iter_csv read_csv",
    "samples": "load_iris load_penguins",
    "index": "Neighbor NeighborIndex",
    "pairwise": "pairwise_distances similarity_matrix",
    "selection.auto": "AutoClassifier AutoRegressor",
    "storage": "load save",
    "estimators.encoding": "OneHotEncoder",
    "estimators.scaling": "MinMaxScaler StandardScaler",
    "vectors": "acos cosine_similarity dot jaccard_similarity norm",
    "workflows.checking": "BatchCheck score_csv",
    "selection.describing": "columns_that_matter",
    "workflows.classifying": "classify_csv",
    "workflows.clustering": "cluster",
    "workflows.comparing": "evaluate report_plot",
    "workflows.fitting": "fit_csv",
    "workflows.predicting": "predict_csv",
    "workflows.searching": "nearest_rows",
    "workflows.unusual": "outliers",
    "workflows.updating": "update_csv",
}
_MODULE_OF = {name: module for module, names in _MODULES.items() for name in names.split()}

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .core.reasons import Explanation as Explanation
    from .data.dataset import Dataset as Dataset
    from .errors import CentroidsimError as CentroidsimError
    from .errors import CsvError as CsvError
    from .errors import DataWarning as DataWarning
    from .estimators.centroid import NearestCentroid as NearestCentroid
    from .estimators.dbscan import DBSCAN as DBSCAN
    from .estimators.encoding import OneHotEncoder as OneHotEncoder
    from .estimators.kmeans import KMeans as KMeans
    from .estimators.knn import KNeighborsClassifier as KNeighborsClassifier
    from .estimators.knn import KNeighborsRegressor as KNeighborsRegressor
    from .estimators.mahalanobis import MahalanobisCentroid as MahalanobisCentroid
    from .estimators.novelty import NoveltyDetector as NoveltyDetector
    from .estimators.pipeline import Pipeline as Pipeline
    from .estimators.pipeline import make_pipeline as make_pipeline
    from .estimators.scaling import MinMaxScaler as MinMaxScaler
    from .estimators.scaling import StandardScaler as StandardScaler
    from .estimators.windowing import WindowFeatures as WindowFeatures
    from .evaluation.clusters import choose_k as choose_k
    from .evaluation.clusters import silhouette_score as silhouette_score
    from .evaluation.clusters import suggest_eps as suggest_eps
    from .evaluation.report import Report as Report
    from .export.c import export_c as export_c
    from .export.files import export_file as export_file
    from .export.python import export_python as export_python
    from .export.python import heap_bytes as heap_bytes
    from .export.tables import table_bytes as table_bytes
    from .features.catalog import discriminant as discriminant
    from .features.catalog import gower as gower
    from .features.catalog import mahalanobis as mahalanobis
    from .features.catalog import register_metric as register_metric
    from .features.catalog import relevance as relevance
    from .features.catalog import robust as robust
    from .features.catalog import standardized as standardized
    from .index import Neighbor as Neighbor
    from .index import NeighborIndex as NeighborIndex
    from .metrics import Metric as Metric
    from .metrics import angle as angle
    from .metrics import chebyshev as chebyshev
    from .metrics import cosine as cosine
    from .metrics import euclidean as euclidean
    from .metrics import hamming as hamming
    from .metrics import jaccard as jaccard
    from .metrics import manhattan as manhattan
    from .metrics import minkowski as minkowski
    from .pairwise import pairwise_distances as pairwise_distances
    from .pairwise import similarity_matrix as similarity_matrix
    from .plot.figure import Figure as Figure
    from .plot.heat import heatmap as heatmap
    from .plot.points import kdtree_plot as kdtree_plot
    from .plot.points import neighbors_plot as neighbors_plot
    from .plot.points import scatter as scatter
    from .plot.regions import decision_plot as decision_plot
    from .plot.results import confusion_plot as confusion_plot
    from .plot.results import reason_plot as reason_plot
    from .plot.results import score_plot as score_plot
    from .reading.functions import iter_csv as iter_csv
    from .reading.functions import read_csv as read_csv
    from .samples import load_iris as load_iris
    from .samples import load_penguins as load_penguins
    from .selection.auto import AutoClassifier as AutoClassifier
    from .selection.auto import AutoRegressor as AutoRegressor
    from .selection.describing import columns_that_matter as columns_that_matter
    from .selection.scores import accuracy_score as accuracy_score
    from .selection.scores import confusion_matrix as confusion_matrix
    from .selection.splitting import train_test_split as train_test_split
    from .selection.validation import cross_val_score as cross_val_score
    from .storage import load as load
    from .storage import save as save
    from .store.vectors import VectorStore as VectorStore
    from .vectors import acos as acos
    from .vectors import cosine_similarity as cosine_similarity
    from .vectors import dot as dot
    from .vectors import jaccard_similarity as jaccard_similarity
    from .vectors import norm as norm
    from .workflows.averaging import find_class_averages as find_class_averages
    from .workflows.averaging import most_similar_cosine as most_similar_cosine
    from .workflows.averaging import most_similar_euclid as most_similar_euclid
    from .workflows.averaging import most_similar_manhattan as most_similar_manhattan
    from .workflows.checking import BatchCheck as BatchCheck
    from .workflows.checking import score_csv as score_csv
    from .workflows.classifying import classify_csv as classify_csv
    from .workflows.clustering import cluster as cluster
    from .workflows.comparing import evaluate as evaluate
    from .workflows.comparing import report_plot as report_plot
    from .workflows.fitting import fit_csv as fit_csv
    from .workflows.predicting import predict_csv as predict_csv
    from .workflows.searching import nearest_rows as nearest_rows
    from .workflows.unusual import outliers as outliers
    from .workflows.updating import update_csv as update_csv
else:
    from .lazy import lazy_names

    __all__ = sorted(_MODULE_OF)
    __getattr__, __dir__ = lazy_names(globals(), _MODULE_OF)
