"""`--table`: a row for each part, of one input or of a whole run."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, BinaryIO

from graphcut_cli.files.tables import write_blocks
from graphcut_cli.methods.roads import GraphResult
from graphcut_cli.outputs.collection import Collection, Piece
from graphcut_cli.outputs.graph_measurements import graph_measurements

if TYPE_CHECKING:
    from graphcut_cli.outputs.rendering import Rendering


def piece(subject: "GraphResult | Rendering") -> dict[str, list[Any]]:
    if isinstance(subject, GraphResult):
        return graph_measurements(subject.named.graph, subject.labels)
    from graphcut_cli.outputs.measurements import measurements

    return measurements(subject.result)


def join(file: BinaryIO, suffix: str, collection: Collection) -> None:
    """A column that only some inputs have, as for a further channel, is empty for the others."""
    titles = ["input"] * collection.is_batch + _all_titles(collection.pieces)

    def block(piece: Piece) -> list[list[Any]]:
        count = len(piece.content["part"])
        columns = {"input": [piece.input] * count, **piece.content}
        return [columns.get(title, [None] * count) for title in titles]

    write_blocks(file, suffix, titles, map(block, collection.pieces))


def _all_titles(pieces: Iterable[Piece]) -> list[str]:
    """A new title goes before the next of its own input's that is known, or else last."""
    titles: list[str] = []
    for own in dict.fromkeys(tuple(piece.content) for piece in pieces):
        place = len(titles)
        for title in reversed(own):
            if title in titles:
                place = titles.index(title)
            else:
                titles.insert(place, title)
    return titles
