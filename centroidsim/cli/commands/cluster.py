"""Find groups of rows in FILE: by k-means with -k, or by density (DBSCAN) with --eps."""

from __future__ import annotations

from argparse import Namespace
from collections import Counter
from typing import Any

from ...data.dataset import Dataset
from ...data.labels import in_order
from ...errors import CentroidsimError, brief, counted
from ...evaluation.clusters import silhouette_score, suggest_eps
from ...models.dbscan import DBSCAN, NOISE
from ...models.kmeans import KMeans
from ...support.randomness import generator
from .. import arguments, preparing
from ..inputs import metric_name, read_data, refuse_overwriting
from ..output import figure, print_table, say
from ..rows import drawable, identity, identity_header, save_figure
from ..terminal import remark

_MOST_CLUSTERS_TO_TRY = 10
_SAMPLE_ROWS = 1000
_MOST_LABELS_TO_SHOW = 50


def configure(parser: arguments.Parser) -> None:
    arguments.add_file(parser)
    method = parser.add_mutually_exclusive_group(required=True)
    method.add_argument("-k", help="the number of clusters, or auto")
    method.add_argument("--eps", metavar="E", help="the radius of a neighbourhood, or auto")
    parser.add_argument(
        "--min-samples",
        type=int,
        metavar="N",
        help="with --eps, the rows that make one dense (default: 5)",
    )
    parser.add_argument(
        "--seed", type=int, default=0, help="for the starts of k-means (default: 0)"
    )
    arguments.add_metric(parser)
    arguments.add_scale(parser)
    arguments.add_svg(parser)
    arguments.add_format(parser)
    parser.epilog = "With --format csv or json, the result is each row's cluster; -1 is noise."


def run(args: Namespace) -> None:
    if args.k is not None and args.min_samples is not None:
        raise CentroidsimError("--min-samples is for --eps")
    refuse_overwriting(args.svg, args.file)
    metric = metric_name(args.metric)
    raw, table = read_data(args, labelled=False)
    data, _ = preparing.prepared(raw, table, args, metric)
    clusters, summary = (_by_density if args.k is None else _by_means)(data, metric, args)
    if args.svg:
        from ...plot.points import scatter

        shown, axes, _ = drawable(raw, table, args)
        save_figure(scatter(shown, clusters, title=summary.partition(";")[0], **axes), args.svg)
    say(args.format, summary)
    say(args.format)
    if args.format == "table":
        _print_sizes(clusters, data.y or [])
    else:
        rows = ([*identity(data, row), cluster] for row, cluster in enumerate(clusters))
        print_table(args.format, [*identity_header(data), "cluster"], rows)


def _by_means(data: Dataset, metric: str, args: Namespace) -> tuple[list[int], str]:
    k = _best_k(data, metric, args.seed) if args.k == "auto" else _number("-k", args.k, int)
    model = KMeans(k, metric=metric, random_state=args.seed).fit(data)
    return model.labels_, f"k-means: {counted(k, 'cluster')}; inertia {figure(model.inertia_, 6)}"


def _best_k(data: Dataset, metric: str, seed: int) -> int:
    """The k with the highest silhouette, judged on a sample if the file is large."""
    if len(data) > _SAMPLE_ROWS:
        data = data.take(generator(seed).sample(range(len(data)), _SAMPLE_ROWS))
    scores: dict[int, float] = {}
    for k in range(2, min(_MOST_CLUSTERS_TO_TRY + 1, len(data))):
        try:
            labels = KMeans(k, metric=metric, n_init=4, random_state=seed).fit_predict(data)
        except CentroidsimError:
            if not scores:
                raise
            break
        scores[k] = silhouette_score(data, labels, metric=metric)
    if not scores:
        raise CentroidsimError("-k auto needs at least 3 rows")
    best = max(scores, key=scores.__getitem__)
    remark(
        f"chose k = {best} by silhouette: " + ", ".join(f"{k}: {s:.3f}" for k, s in scores.items())
    )
    return best


def _by_density(data: Dataset, metric: str, args: Namespace) -> tuple[list[int], str]:
    least = 5 if args.min_samples is None else args.min_samples
    if args.eps == "auto":
        eps = suggest_eps(data, min_samples=least, metric=metric)
        remark(f"chose eps = {eps!r}, at the knee of the distances to each row's nearest rows")
    else:
        eps = _number("--eps", args.eps, float)
    clusters = DBSCAN(eps, min_samples=least, metric=metric).fit_predict(data)
    if max(clusters) == NOISE:
        advice = "Lower --min-samples"
        if least <= len(data):
            better = suggest_eps(data, min_samples=least, metric=metric)
            advice = f"Try --eps auto (about {better:.3g} here), a lower --min-samples, or --scale"
        remark(
            f"every row is noise: none has {least} rows, itself included, within {eps:g}. {advice}"
        )
    found = (
        f"{counted(max(clusters) + 1, 'cluster')}, {counted(clusters.count(NOISE), 'noise row')}"
    )
    return clusters, f"DBSCAN with eps {eps:.4g}: {found}"


def _number(flag: str, text: str, kind: Any) -> Any:
    try:
        return kind(text)
    except ValueError:
        wanted = "a whole number" if kind is int else "a number"
        raise CentroidsimError(f"{flag} must be {wanted} or auto; got {brief(text)}") from None


def _print_sizes(clusters: list[int], labels: list[Any]) -> None:
    """Each cluster's size and, if the file has labels, how many rows it holds of each."""
    sizes, pairs = Counter(clusters), Counter(zip(clusters, labels))
    shown = in_order(labels) if len(set(labels)) <= _MOST_LABELS_TO_SHOW else []
    rows = [
        [
            "noise" if cluster == NOISE else cluster,
            sizes[cluster],
            *(pairs[cluster, s] for s in shown),
        ]
        for cluster in sorted(sizes, key=lambda cluster: (cluster == NOISE, cluster))
    ]
    print_table("table", ["cluster", "rows", *shown], rows)
