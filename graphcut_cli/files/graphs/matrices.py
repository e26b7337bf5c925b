"""Matrix Market files, and NumPy's and SciPy's own."""

import io
import re
from dataclasses import replace

import numpy as np

from graphcut_cli.feedback import InputError, blamed_on_file
from graphcut_cli.files.graphs.direction import as_matrix
from graphcut_cli.files.graphs.listing import Listing, check_declared_size
from graphcut_cli.files.graphs.objects import from_array, from_matrix
from graphcut_cli.files.graphs.options import GraphOptions
from graphcut_cli.files.graphs.rows import blocks, first_rows, joined, skip_rows
from graphcut_cli.files.graphs.signatures import MATRIX_MARKET
from graphcut_cli.files.graphs.unpacking import check_expansion

_BANNER = re.compile(
    MATRIX_MARKET + rb"\s+matrix\s+(coordinate|array)"
    rb"\s+(real|double|(?:unsigned-)?integer|pattern)\s+(general|symmetric)"
)


def read_matrix_market(text: bytes, options: GraphOptions) -> Listing:
    """SciPy's reader takes 1,5 for 1, and importing it takes longer than most files do."""
    banner = _BANNER.match(text)
    if not banner:
        raise InputError(
            "a graph needs a real, integer or pattern Matrix Market matrix, general or symmetric."
        )
    layout, field, symmetry = (word.lower() for word in banner.groups())
    ends, has_weights = 2 * (layout == b"coordinate"), field != b"pattern"
    top = first_rows(text, comments=b"%")
    if not re.fullmatch(
        r"(\d{1,30}) \1" + r" \d{1,30}" * bool(ends), " ".join(top.words(0)), re.ASCII
    ):
        raise InputError(f"line {top.line[0]}: expected the size of a square matrix.")
    size, is_symmetric = int(top.words(0)[0]), symmetry == b"symmetric"
    count = int(top.words(0)[2]) if ends else size * (size + 1) // 2 if is_symmetric else size**2
    check_declared_size(size, count, len(text))

    tails, heads, weights, lines = [], [], [], []
    for rows in skip_rows(blocks(text, comments=b"%"), 1):
        rows.require(
            rows.widths == ends + has_weights,
            rows.column(0),
            f"expected {ends + has_weights} numbers.",
        )
        lines.append(rows.line)
        weights.append(rows.weights(rows.column(ends)) if has_weights else np.ones(len(rows)))
        if ends:
            tails.append(rows.node_numbers(rows.column(0), size))
            heads.append(rows.node_numbers(rows.column(1), size))
    weight, line = joined(weights, float), joined(lines, np.int32)
    if len(line) != count:
        raise InputError(f"the header declares {count:,} entries, but the file has {len(line):,}.")
    if not ends:  # every entry is listed, column by column
        entries = np.array(
            np.triu_indices(size) if is_symmetric else np.divmod(np.arange(count), size)
        )
        heads, tails = ([end[weight > 0]] for end in entries)
        weight, line = weight[weight > 0], line[weight > 0]
    tail, head = joined(tails, np.int32), joined(heads, np.int32)
    listing = Listing(range(1, size + 1), tail, head, weight, line, mirrored=True)
    return replace(listing, directed=False) if is_symmetric else as_matrix(listing)


def read_npy(data: bytes, options: GraphOptions) -> Listing:
    if options.format not in (None, "matrix", "edges", "points"):
        raise InputError("the file is a NumPy array. Use --format matrix, edges or points.")
    with blamed_on_file("a NumPy array"):
        return from_array(np.load(io.BytesIO(data)), options)


def read_npz(data: bytes, options: GraphOptions) -> Listing:
    from zipfile import ZIP_DEFLATED, ZIP_STORED

    from scipy import sparse

    with blamed_on_file("a SciPy sparse matrix"):
        with np.load(io.BytesIO(data)) as archive:
            if "shape" not in archive:
                raise InputError("this archive is not a matrix saved by scipy.sparse.save_npz.")
            members = archive.zip.infolist()
            # zipfile unpacks other methods without bound, whatever size the member declares.
            if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
                raise InputError("this archive is not compressed as NumPy does it.")
            size = sum(member.file_size for member in members)
            check_expansion(len(data), size, "save it with compressed=False")
            check_declared_size(int(archive["shape"].max()), size // 32, size)
        return from_matrix(sparse.load_npz(io.BytesIO(data)))
