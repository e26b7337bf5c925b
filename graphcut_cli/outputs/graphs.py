"""A writer for each output of a graph."""

from typing import BinaryIO

import numpy as np

from graphcut_cli.core.arrays import Array
from graphcut_cli.core.sides import Sides
from graphcut_cli.files.tables import Nodes, write_table
from graphcut_cli.methods.roads import GraphResult
from graphcut_cli.outputs.weak_points import pairs_table, tree_table, weak_points_table


def write_labels(file: BinaryIO, suffix: str, result: GraphResult) -> None:
    if suffix == ".graphml":
        from graphcut_cli.outputs.graphml import write_graphml

        write_graphml(file, result.named, result.labels)
        return
    nodes = Nodes(result.named.names, np.arange(result.node_count))
    write_table(file, suffix, {"node": nodes, "part": result.labels})


def write_overlay(file: BinaryIO, suffix: str, result: GraphResult) -> None:
    from graphcut_cli.outputs import drawing, part_drawing, scatter

    named, graph = result.named, result.named.graph
    if named.points is not None:
        scatter.draw_points(file, suffix, named.points, result.partition)
    elif graph.node_count > drawing.MAX_NODES or graph.edge_count > drawing.MAX_EDGES:
        part_drawing.draw_parts(file, suffix, graph, result.partition)
    else:
        drawing.draw_graph(file, suffix, graph, named.names, result.partition)


def write_cut_edges(file: BinaryIO, suffix: str, result: GraphResult) -> None:
    tail, head, weight = result.partition.cut_edges(result.named.graph)
    write_table(file, suffix, {**_ends(result, tail, head), "weight": weight})


def write_flow(file: BinaryIO, suffix: str, result: GraphResult) -> None:
    tail, head, flow = result.partition.flows(result.named.graph)
    write_table(file, suffix, {**_ends(result, tail, head), "flow": flow})


def write_all(file: BinaryIO, suffix: str, result: GraphResult) -> None:
    sides = result.partition.minimum_cuts
    assert isinstance(sides, Sides)
    cut = np.repeat(np.arange(1, len(sides) + 1, dtype=np.int32), sides.sizes)
    write_table(file, suffix, {"cut": cut, "node": Nodes(result.named.names, sides.nodes)})


def write_weak_points(file: BinaryIO, suffix: str, result: GraphResult) -> None:
    write_table(file, suffix, weak_points_table(result))


def write_tree(file: BinaryIO, suffix: str, result: GraphResult) -> None:
    write_table(file, suffix, tree_table(result))


def write_pair_cuts(file: BinaryIO, suffix: str, result: GraphResult) -> None:
    write_table(file, suffix, pairs_table(result))


def write_eigenvectors(file: BinaryIO, suffix: str, result: GraphResult) -> None:
    assert result.partition.eigenvectors is not None
    np.save(file, result.partition.eigenvectors)


def _ends(result: GraphResult, tail: Array, head: Array) -> dict[str, Nodes]:
    return {"source": Nodes(result.named.names, tail), "target": Nodes(result.named.names, head)}
