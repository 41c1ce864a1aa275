"""Reading a file of any size in bounded memory."""

from ..data.dataset import Dataset
from ..data.sampling import Sample
from ..reading.table import Table
from ..selection.choosing import MOST_ROWS
from ..support.files import Spool
from .textbook import without_unlabelled

# Past this many rows, the model is chosen on a sample, so that memory stays bounded.
MOST_ROWS_IN_MEMORY = 100_000
_ROWS_IN_A_BLOCK = 4096


def read_bounded(table: Table, spool: Spool | None) -> Dataset:
    """The rows or, of a large file, a sample. All its rows then wait in any spool."""
    sample = Sample(MOST_ROWS_IN_MEMORY, by_class=table.has_label and not table.plan.amounts)
    for chunk in filter(None, map(without_unlabelled, table.chunks())):
        if sample.share == 1 and len(sample.data) + len(chunk) > MOST_ROWS_IN_MEMORY:
            if spool is not None:
                for start in range(0, len(sample.data), _ROWS_IN_A_BLOCK):
                    spool.add(sample.data[start : start + _ROWS_IN_A_BLOCK])
            sample.most = 2 * MOST_ROWS
            sample.thin_to(MOST_ROWS)
        if sample.share < 1 and spool is not None:
            spool.add(chunk)
        sample.add(chunk if table.schema.kinds else chunk.replace(lines=None))
    if sample.share < 1 and len(sample.data) > MOST_ROWS:
        sample.thin_to(MOST_ROWS)
    table.announce()
    return sample.data.replace(source=table.schema, sampled_share=sample.share)
