"""Cutting graphs from Python.

A graph is a path, an array or list of (tail, head[, weight]) rows, a pandas data frame, a
square matrix, or a networkx or igraph graph. With `format="points"` it is a path, an array or a
data frame with a row for each point.
"""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, Literal, TypedDict, Unpack

from graphcut_cli.api.calling import public
from graphcut_cli.api.results import GraphCut, Path
from graphcut_cli.checks import require_switch
from graphcut_cli.files.graphs.options import GraphOptions
from graphcut_cli.files.graphs.pairs import NodePairs
from graphcut_cli.files.graphs.terminals import Terminals
from graphcut_cli.methods.hcs import HighlyConnected
from graphcut_cli.methods.karger import Karger, KargerStein
from graphcut_cli.methods.method import Method, usable_cores
from graphcut_cli.methods.mincut import MinimumCut, VertexCut
from graphcut_cli.methods.ncut import NormalizedCut
from graphcut_cli.methods.roads import GraphRoad


class Reading(TypedDict, total=False):
    """The command line's options for reading graphs."""

    format: str
    encoding: str
    header: bool
    weight: str
    unweighted: bool
    decimal_comma: bool
    duplicates: Literal["sum", "max", "min"]
    largest_component: bool
    columns: Sequence[str | int] | str
    neighbors: int
    rescale: bool


@public
def mincut(
    graph: Any,
    source: Hashable | list[Any] | set[Any] | None = None,
    sink: Hashable | list[Any] | set[Any] | None = None,
    *,
    directed: bool | None = None,
    flow: bool = False,
    all_cuts: bool = False,
    weak_points: bool = False,
    min_side: int | None = None,
    tree: bool = False,
    pairs: Path | Iterable[Iterable[Hashable]] | None = None,
    vertex_cut: bool = False,
    **reading: Unpack[Reading],
) -> GraphCut:
    """Find the exact minimum cut: between `source` and `sink` (nodes, or lists of them), or global.

    >>> cut = mincut([("a", "b", 5), ("b", "c", 2), ("c", "d", 4)])
    >>> cut.value, cut.parts, cut.cut_edges
    (2.0, [['a', 'b'], ['c', 'd']], [('b', 'c', 2.0)])

    `all_cuts` lists every global minimum cut by its smaller side.

    >>> mincut([("a", "b", 2), ("b", "c", 2), ("c", "d", 4)], all_cuts=True).minimum_cuts
    [['a'], ['c', 'd']]

    `weak_points`, `tree` and `pairs` give the cuts between all nodes, and `vertex_cut` removes
    nodes instead of edges.

    >>> bow = [(1, 2), (2, 3), (3, 1), (3, 4), (4, 5), (5, 3), (5, 6)]
    >>> mincut(bow, weak_points=True, min_side=3).weak_points
    [WeakPoint(weight=2.0, size=3, edges=[(4, 3, 1.0), (5, 3, 1.0)])]
    >>> mincut(bow, pairs=[(1, 5), (1, 6)]).pair_cuts
    [(1, 5, 2.0), (1, 6, 1.0)]
    >>> mincut(bow, vertex_cut=True).removed
    [3]
    """
    require_switch("--vertex-cut", vertex_cut)
    asked = None if pairs is None else NodePairs.of(pairs, reading.get("encoding"))
    method = (VertexCut if vertex_cut else MinimumCut)(
        flow=flow,
        all_cuts=all_cuts,
        weak_points=weak_points,
        min_side=min_side,
        tree=tree,
        pairs=asked,
    )
    terminals = Terminals(source=_nodes(source), sink=_nodes(sink), directed=directed, pairs=asked)
    return _cut(method, graph, reading, terminals)


@public
def karger(
    graph: Any,
    *,
    recursive: bool = False,
    trials: int | None = None,
    failure_probability: float | None = None,
    time_limit: float | None = None,
    all_cuts: bool = False,
    seed: int = 0,
    jobs: int | None = None,
    **reading: Unpack[Reading],
) -> GraphCut:
    """Find a minimum cut by random contraction; `recursive` is Karger and Stein's algorithm.

    The cut is certified, unless `trials` or `failure_probability` asks for the textbook algorithm.
    A certified list of `all_cuts` is complete.

    >>> cut = karger([(1, 2), (2, 3), (3, 4), (4, 1)], recursive=True, all_cuts=True)
    >>> cut.value, cut.details["certified"], len(cut.minimum_cuts)
    (2.0, True, 6)
    """
    require_switch("recursive", recursive)
    method = (KargerStein if recursive else Karger)(
        trials=trials,
        failure_probability=failure_probability,
        time_limit=time_limit,
        all_cuts=all_cuts,
        seed=seed,
        jobs=usable_cores() if jobs is None else jobs,
    )
    return _cut(method, graph, reading)


@public
def ncut(
    graph: Any,
    parts: int | Literal["auto"] | None = None,
    *,
    max_ncut: float | None = None,
    criterion: Literal["normalized", "average"] = "normalized",
    threshold: float | None = None,
    eigenvectors: bool = False,
    seed: int = 0,
    **reading: Unpack[Reading],
) -> GraphCut:
    """Cluster by normalized cut, into two parts unless told otherwise.

    >>> ncut([(1, 2), (2, 3), (3, 1), (3, 4), (4, 5), (5, 6), (6, 4)]).parts
    [[1, 2, 3], [4, 5, 6]]
    """
    method = NormalizedCut(
        parts=parts,
        max_ncut=max_ncut,
        criterion=criterion,
        threshold=threshold,
        eigenvectors=eigenvectors,
        seed=seed,
    )
    return _cut(method, graph, reading)


@public
def hcs(
    graph: Any,
    *,
    min_weight: float | None = None,
    adopt: bool = False,
    plain: bool = False,
    **reading: Unpack[Reading],
) -> GraphCut:
    """Cluster into highly connected subgraphs. The other nodes have label 0.

    >>> hcs([(1, 2), (2, 3), (3, 1), (3, 4)]).labels.tolist()
    [1, 1, 1, 0]
    """
    return _cut(HighlyConnected(min_weight=min_weight, adopt=adopt, plain=plain), graph, reading)


def _nodes(given: Any) -> tuple[Any, ...]:
    if given is None:
        return ()
    is_many = isinstance(given, range) or (
        isinstance(given, Iterable) and not isinstance(given, Hashable)
    )
    return tuple(given) if is_many else (given,)


def _cut(
    method: Method, graph: Any, reading: Reading, terminals: Terminals | None = None
) -> GraphCut:
    road = GraphRoad(method, GraphOptions(**reading), terminals)
    return GraphCut(road.cut(road.read(graph)), road, graph)
