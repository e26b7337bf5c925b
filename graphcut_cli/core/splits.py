"""The cheapest way found to split one part in two.

It is a prefix along an eigenvector (Shi and Malik, 2000), of the part itself or of a far coarser
copy. What eigenvectors cannot see, or find only slowly, is contracted first.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from graphcut_cli.core.arrays import Floats, Ints, Mask
from graphcut_cli.core.branches import Branches
from graphcut_cli.core.graph import Adjacency
from graphcut_cli.core.modularity import nested_groups
from graphcut_cli.core.multigrid import Multigrid
from graphcut_cli.core.part import Part
from graphcut_cli.core.spectrum import Spectrum
from graphcut_cli.kernels.arcs import linked_components


@dataclass(frozen=True)
class Settings:
    sweeps: int = 3  # eigenvectors tried for each split
    tolerance: float = 3e-3  # on their eigenvalues; refinement makes up for the rest
    later_tolerance: float = 1e-2  # for a part's halves, which start from its eigenvectors
    negligible: float = 1e-13  # an edge this light against its ends' masses is below rounding
    branch_share: float = 0.1  # of the nodes, from which it pays to fold branches into the trunk
    thin_nodes: int = 20_000  # a larger part is cut between aggregates, if it is thin:
    thin_arcs: float = 5.5  # it has fewer arcs per node than this,
    thin_coarse_arcs: float = 4.8  # and its aggregates than this, which those of a mesh have not
    least_aggregates: int = 8  # with fewer, a level is too coarse to split
    modular_nodes: int = 500  # a coarse copy this small is coarsened further by modularity,
    resolution: float = 0.3  # into a few large groups
    rival_share: float = 0.97  # of the cost, for the copy's split to win, as it is better refined


SETTINGS = Settings()


class Split(NamedTuple):
    cost: float
    side: Mask
    vectors: Floats | None = None  # eigenvectors as rows, a good guess at those of the halves


def best_split(part: Part, rng: "np.random.Generator", guess: Floats | None = None) -> Split:
    """The part needs two nodes. `guess` has rows that are near its lowest eigenvectors."""
    if not part.degrees.any():
        return _cheapest(part, [np.arange(part.node_count) == part.mass.argmax()])

    floor = SETTINGS.negligible * np.mean(part.degrees / part.mass) * part.mass
    count, piece = linked_components(*part.adjacency, floor)
    if count > 1:
        # Edges too light for an eigensolver to see decide the cut: cut the graph of only those.
        side = best_split(part.contract(piece), rng).side[piece]
        return _cheapest(part, [part.refined(side), side, _loosest_node(part)])

    branches = Branches.of(part.adjacency, part.mass)
    if len(branches.top) >= SETTINGS.branch_share * part.node_count:
        return _split_branch_or_trunk(part, branches, rng, guess)

    spectrum = Spectrum(part.adjacency, part.mass)
    if part.node_count > SETTINGS.thin_nodes and _is_thin(multigrid := spectrum.multigrid):
        _, swept, vectors = _split_groups(part, multigrid.group, rng, guess)
    else:
        tolerance = SETTINGS.tolerance if guess is None else SETTINGS.later_tolerance
        _, vectors = spectrum.lowest(SETTINGS.sweeps, tolerance, rng, guess)
        swept = _swept(part, vectors)
    best = _cheapest(part, [part.refined(swept), swept, _loosest_node(part)])
    rival = None if spectrum.is_small else _side_from_coarsest(part, spectrum.multigrid, rng)
    if rival is not None and (cost := part.cost(rival)) < SETTINGS.rival_share * best.cost:
        return Split(cost, rival, vectors)
    return best._replace(vectors=vectors)


def _cheapest(part: Part, sides: list[Mask]) -> Split:
    return min((Split(part.cost(side), side) for side in sides), key=lambda split: split.cost)


def _swept(part: Part, vectors: Floats) -> Mask:
    return min(map(part.sweep, vectors[: SETTINGS.sweeps]), key=part.cost)


def _loosest_node(part: Part) -> Mask:
    """A node of tiny mass is lost in an eigenvector's rounding, yet may be the best side."""
    loosest = part.costs(part.degrees, part.mass, part.outside).argmin()
    return np.arange(part.node_count) == loosest


def _split_branch_or_trunk(
    part: Part, branches: Branches, rng: "np.random.Generator", guess: Floats | None
) -> Split:
    """Both sides of the best cut are connected, so it takes off one branch or cuts into none."""
    costs = part.costs(branches.link, branches.totals(part.mass), branches.totals(part.outside))
    branch = _cheapest(part, [branches.nodes_of(int(costs.argmin()))])
    if len(branches.top) == part.node_count - 1:
        return branch
    trunk = _split_groups(part, branches.trunk_nodes(), rng, guess)
    return trunk if trunk.cost < branch.cost else branch._replace(vectors=trunk.vectors)


def _split_groups(
    part: Part, group: Ints, rng: "np.random.Generator", guess: Floats | None
) -> Split:
    """The best split that leaves each group whole."""
    coarse = part.contract(group)
    if guess is not None:
        member = np.empty(coarse.node_count, np.intp)
        member[group] = np.arange(part.node_count)
        guess = guess.take(member, axis=1)
    cost, side, vectors = best_split(coarse, rng, guess)
    return Split(cost, side[group], None if vectors is None else vectors.take(group, axis=1))


def _is_thin(multigrid: Multigrid) -> bool:
    """Whether it is like a ring, a strip or a thick tree, whose cuts have only a few edges."""
    if multigrid.coarser is None or multigrid.count < SETTINGS.least_aggregates:
        return False
    fine, coarse = multigrid.adjacency, multigrid.coarser.adjacency
    is_sparse = len(fine.neighbor) < SETTINGS.thin_arcs * fine.node_count
    return is_sparse and len(coarse.neighbor) < SETTINGS.thin_coarse_arcs * coarse.node_count


def _side_from_coarsest(
    part: Part, multigrid: Multigrid, rng: "np.random.Generator"
) -> Mask | None:
    """Split a copy of only a few nodes, and refine at each level on the way back.

    A long, faint valley can be the best cut while the lowest eigenvectors run along it. Large
    groups end at such valleys.
    """
    coarse, finer = part, []
    for group, adjacency in _coarser_levels(multigrid, rng):
        finer.append((coarse, group))
        coarse = coarse.contract(group, adjacency)
    if not finer:
        return None
    spectrum = Spectrum(coarse.adjacency, coarse.mass)
    _, vectors = spectrum.lowest(SETTINGS.sweeps, SETTINGS.later_tolerance, rng)
    side = coarse.refined(_swept(coarse, vectors))
    for level, group in reversed(finer):
        side = level.refined(side[group])
    return side


def _coarser_levels(
    multigrid: Multigrid, rng: "np.random.Generator"
) -> Iterator[tuple[Ints, Adjacency]]:
    """The aggregates are at hand. Modularity keeps better to light cuts, where it finds groups."""
    while True:
        is_small = multigrid.adjacency.node_count <= SETTINGS.modular_nodes
        if is_small and (levels := [*nested_groups(multigrid.adjacency, SETTINGS.resolution, rng)]):
            yield from levels
            return
        if multigrid.coarser is None or multigrid.count < SETTINGS.least_aggregates:
            return
        yield multigrid.group, multigrid.coarser.adjacency
        multigrid = multigrid.coarser
