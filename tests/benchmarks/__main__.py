"""Print each speed target beside the ratio measured now: the peer's time over ours."""

import argparse
import platform

from . import everyday, inner_loops, recordings, store, text, whole_process
from .data import SHAPES

GROUPS = {
    "process": whole_process.rows,
    "dated": whole_process.dated,
    "jobs": whole_process.jobs,
    "answers": whole_process.answers,
    "messages": text.messages,
    "lists": text.lists,
    "recordings": recordings.rows,
    "store": store.rows,
    "centroid": inner_loops.centroid,
    "search": inner_loops.search,
    "tree": inner_loops.tree,
    "bits": inner_loops.bits,
    "knn": inner_loops.knn,
    "batches": inner_loops.batches,
    "cluster": inner_loops.cluster,
    "matrix": inner_loops.matrix,
    "letters": inner_loops.letters,
    "everyday": everyday.rows,
}


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"any of {', '.join(GROUPS)} (default: all)")
    parser.add_argument("--shape", choices=SHAPES, default="blobs", help="of the made-up data")
    args = parser.parse_args()
    print(f"{platform.python_implementation()} {platform.python_version()}, {args.shape}\n")
    print("| Job | Peer | Peer's time | Ours | Ratio | Target | Notes |\n|" + "---|" * 7)
    for group in args.groups or GROUPS:
        for row in GROUPS[group](args.shape):
            print(row, flush=True)


main()
