"""From a path to a listing: decompress, decode, tell the format, and parse."""

import importlib
from contextlib import suppress

from graphcut_cli.feedback import InputError
from graphcut_cli.files.graphs import adjacency, edge_list, lgl, metis, signatures, square
from graphcut_cli.files.graphs.delimiters import find_delimiter
from graphcut_cli.files.graphs.listing import Listing
from graphcut_cli.files.graphs.options import GraphOptions
from graphcut_cli.files.graphs.rows import first_rows, is_number, quoted
from graphcut_cli.files.graphs.unpacking import as_text, read_bytes
from graphcut_cli.files.kinds import GRAPH_FORMAT_OF_SUFFIX, split_suffix

# A module is loaded when a file needs it. Each function takes the bytes and the options.
READERS = {
    "edges": "edge_list.read_edge_list",
    "adjacency": "adjacency.read_adjacency",
    "sif": "adjacency.read_sif",
    "lgl": "lgl.read_lgl",
    "metis": "metis.read_metis",
    "dimacs": "dimacs.read_dimacs",
    "pajek": "pajek.read_pajek",
    "matrix": "square.read_square",
    "points": "points.read_points",
    "mtx": "matrices.read_matrix_market",
    "npy": "matrices.read_npy",
    "npz": "matrices.read_npz",
    "gml": "gml.read_gml",
    "gdf": "gdf.read_gdf",
    "graphml": "graphml.read_graphml",
    "gexf": "gexf.read_gexf",
    "xgmml": "xgmml.read_xgmml",
}
_WITH_ATTRIBUTES = ("edges", "gml", "gdf", "graphml", "gexf", "xgmml")


def read_listing(path: str, options: GraphOptions) -> Listing:
    """Read a graph file, or standard input for `-`."""
    data = read_bytes(path)
    suffix = split_suffix(path)[1]
    hinted = GRAPH_FORMAT_OF_SUFFIX.get(suffix)
    if binary := signatures.binary_format(data):
        return _read(binary, data, options)
    if (options.format or hinted) == "npz":
        return _read("npz", data, options)
    data = as_text(data, options.encoding or signatures.declared_encoding(data))
    if name := options.format or signatures.text_format(data) or hinted:
        return _read(name, data, options)
    signatures.refuse_foreign_text(data, suffix)
    return _read_plain(data, options)


def _read(name: str, data: bytes, options: GraphOptions) -> Listing:
    module, function = READERS[name].split(".")
    reader = getattr(importlib.import_module(f"{__package__}.{module}"), function)
    return _check_weight_option(reader(data, options), name, options)


def _check_weight_option(listing: Listing, name: str, options: GraphOptions) -> Listing:
    own_names = ["weight", "capacity"] if name == "dimacs" else ["weight"]
    is_own = listing.weight is not None and options.weight in own_names
    if options.weight is not None and name not in _WITH_ATTRIBUTES and not is_own:
        raise InputError(
            f"the {name} format has no attribute {quoted(options.weight)}. Drop --weight."
        )
    return listing


def _read_plain(text: bytes, options: GraphOptions) -> Listing:
    """Tell apart the formats that have no signature."""
    if edge_list.announces_itself(text):
        return _read("edges", text, options)
    if lgl.is_lgl(text):
        return _read("lgl", text, options)
    has_columns = options.header is not None or options.weight
    if not has_columns and (listing := _as_neighbor_rows(text, options)):
        return listing
    if listing := square.as_square(text, options):
        return _check_weight_option(listing, "matrix", options)
    return _read("edges", text, options)


def _as_neighbor_rows(text: bytes, options: GraphOptions) -> Listing | None:
    if adjacency.announces_itself(text):
        return adjacency.read_adjacency(text, options)
    if metis.could_be_metis(text):
        with suppress(InputError):
            return metis.read_metis(text, options)
    listing = None
    with suppress(InputError):
        listing = adjacency.as_plain_adjacency(text)
    if listing is None or not len(listing.tail):
        return None
    sample = first_rows(text, find_delimiter(text))
    if len(listing.tail) == 2 * len(listing.names) and all(
        sample.widths[row] == 3 and is_number(sample.words(row)[2]) for row in range(len(sample))
    ):
        raise InputError(
            "the rows may be weighted edges or an adjacency list. "
            "Choose with --format edges or --format adjacency."
        )
    return listing
