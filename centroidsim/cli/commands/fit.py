"""Fit a classifier on FILE, and save it with what `predict` needs to read more files like it."""

from __future__ import annotations

from argparse import Namespace

from ...errors import listing
from ...models.pipeline import make_pipeline
from ...storage import save
from ...storage.values import Record
from .. import arguments, preparing
from ..inputs import metric_name, open_data, refuse_overwriting
from ..terminal import remark


def configure(parser: arguments.Parser) -> None:
    arguments.add_file(parser)
    parser.add_argument(
        "-o", "--output", metavar="MODEL", required=True, help="the JSON file to write"
    )
    arguments.add_model(parser)
    arguments.add_metric(parser)
    arguments.add_scale(parser)
    parser.add_argument(
        "--max-distance",
        type=float,
        metavar="D",
        help="give no answer beyond D from every centroid",
    )


def run(args: Namespace) -> None:
    preparing.refuse_unused_flags(args)
    refuse_overwriting(args.output, args.file)
    classifier = preparing.classifier(args.model, metric_name(args.metric), args)
    with open_data(args) as table:
        steps = preparing.fit_file(table, classifier, args)
    # Working out the centroids now stops a model that could never answer from being saved.
    getattr(classifier, "centroids_", None)
    model = make_pipeline(*steps, classifier) if steps else classifier
    label = table.plan.roles.label.column
    model.source_ = Record(
        table.converter.schema._asdict(),
        label=label and label.at,
        encoding=arguments.reading_options(args).encoding,
    )
    save(model, args.output)
    remark(f"saved {args.output}, with the classes {listing(classifier.classes_)}")
