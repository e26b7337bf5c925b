"""How formats announce themselves, and those that would otherwise pass for an edge list.

The patterns are compiled when first tried, as most files need few of them.
"""

import re

from graphcut_cli.feedback import InputError
from graphcut_cli.files.graphs.rows import first_lines, quoted

MATRIX_MARKET = rb"(?i)\s*%%?MatrixMarket"
PAJEK = rb"(?i)(?:\s*(?:%|\*network).*\n)*+\s*\*vertices[ \t]+(\d{1,30})(?:[ \t]+(\d{1,30}))?"
DIMACS = rb"(?:\s*+[c#%].*\n)*+\s*p[ \t]+([a-z]+)[ \t]+(\d{1,30})[ \t]+(\d{1,30})[ \t]*\n"
_SIGNATURES = {
    "mtx": MATRIX_MARKET,
    "gml": rb'(?:\s*(?:#.*\n|(?:Creator|Version)\s+(?:"[^"]*"|\S+)))*+\s*graph\s*\[',
    "pajek": PAJEK,
    "dimacs": DIMACS,
    "gdf": rb"(?i)\s*nodedef>",
}
# Names in angle brackets, as in `<a> <b>`, are no XML.
_XML = rb"\s*<(?:[?!]|[\w:.-]+(?:\s+[\w:.-]+\s*=|>\s*(?:\n|<[^>]*[=/]|<[^>]*><)))"
_XML_ROOT = rb"(?s)(?:\s+|<\?.*?\?>|<!--.*?-->|<!\w[^>\[]*(?:\[.*?\]\s*)?>)*+<([\w.-]+:)?([\w.-]+)"
_XML_FORMATS = {"graphml": "graphml", "gexf": "gexf", "graph": "xgmml"}

_FOREIGN_BYTES = {
    (b"PK\3\4", b"\xd0\xcf\x11\xe0"): "a workbook or a zip archive",
    (b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf"): "compressed with Zstandard or 7-Zip",
    (b"PAR1\x15", b"ARROW1\0"): "a Parquet or Arrow table",
    (b"\x80\x04\x95", b"\x80\x05\x95"): "a Python pickle",
    (b"\x89HDF", b"MATLAB 5.0 MAT"): "an HDF5 or MATLAB file",
}
_FOREIGN_TEXT = {
    "Graphviz DOT": rb"(?s)(?:\s|/\*.*?\*/|//[^\n]*)*+(?:strict )?(?:di)?graph\b[^{\n]*\s*\{[^\'}]",
    "JSON": rb"""\{\s*(?:["'].*["']|\d+)\s*:|\[\s*[\[{(]""",
    "a list of Python tuples": rb"[\[(][^\])]+,[^\])]+[\])],?\n",
    "LEDA or Tulip": rb"LEDA\.GRAPH|\(tlp ",
    "UCINET or NetDraw": rb"(?i)dl[\s,]+n\w?\s*=|\*(?:node|tie) data",
    "networkx's multiline adjacency list": rb"(?:\S+ 0\n)*+\S+ \d+\n\S+ \{.*\}\n",
    "a list of arrows": rb"\S+ +(?:<?[-=]+>|--|\xe2\x86\x92) +\S",
}
_WAY_OUT = "which is not read. Save the graph as an edge list in CSV, or as GraphML."


def binary_format(data: bytes) -> str | None:
    if data.startswith(b"\x93NUMPY"):
        return "npy"
    if data.startswith(b"PK\3\4") and b".npy" in data[:300]:
        return "npz"
    for starts, kind in _FOREIGN_BYTES.items():
        if data.startswith(starts):
            raise InputError(f"the file is {kind}, {_WAY_OUT}")
    return None


def declared_encoding(data: bytes) -> str | None:
    """XML names its own. A declaration that reads as ASCII is not in UTF-16, whatever it says."""
    if data.startswith((b"\xff\xfe<\0", b"\xfe\xff\0<")):
        return "utf-16"
    if not data.startswith(b"<?xml"):
        return None
    found = re.match(rb"""(?i)[^>]*encoding\s*=\s*["'](?!utf-?(?:8|16))([\w.-]{1,40})""", data)
    return found[1].decode() if found else None


def text_format(text: bytes) -> str | None:
    if b"<" in text[:4096] and re.match(_XML, text):
        root = xml_root(text)[1]
        if root not in _XML_FORMATS:
            raise InputError(f"the file is XML with the root {quoted(root)}, {_WAY_OUT}")
        return _XML_FORMATS[root]
    return next((name for name, start in _SIGNATURES.items() if re.match(start, text)), None)


def xml_root(text: bytes) -> tuple[str, str]:
    """The first element's prefix, with its colon, and its name."""
    if not (root := re.match(_XML_ROOT, text)):
        raise InputError("the file does not start with an XML element.")
    return (root[1] or b"").decode(), root[2].decode()


def refuse_foreign_text(text: bytes, suffix: str) -> None:
    if suffix == ".tgf":  # only its name tells it from an edge list with a comment
        raise InputError(f"the file is in Trivial Graph Format, {_WAY_OUT}")
    top = b"\n".join([*first_lines(text), b""])
    if not re.search(rb"[{\[(=*>\xe2]|--|LEDA", top):
        return
    for kind, start in _FOREIGN_TEXT.items():
        if re.match(start, top):
            raise InputError(f"the file looks like {kind}, {_WAY_OUT} Or insist, with --format.")
