"""A network's communities, with no number given.

Modularity proposes them, at the resolution that fits the network. A planted partition model, in
which each community has its own density, then decides: nodes are sampled under it, and
communities merge where that shortens the network's description.
"""

import math
from dataclasses import dataclass

import numpy as np

from graphcut_cli.core.arrays import Floats, Ints
from graphcut_cli.core.graph import Adjacency, Graph
from graphcut_cli.core.modularity import climb, modular_groups, node_totals, without_gaps
from graphcut_cli.core.nearby import in_nearby_order
from graphcut_cli.kernels import edges
from graphcut_cli.kernels.communities import Mover


@dataclass(frozen=True)
class Settings:
    least_nodes: int = 6  # a smaller component is one community,
    least_share: float = 1e-3  # and so is one with less than this share of the nodes
    rounds: int = 2  # of fitting the resolution, at most
    settled: float = 0.1  # a relative change in it that ends them
    price: float = 0.5  # of a community, in logs of the number of nodes
    sweeps: int = 55  # of sampling, in which fragments dissolve that would merge wrongly,
    last_sweeps: int = 25  # and again after merging
    votes: int = 15  # the last sweeps of each
    refit: int = 5  # sweeps between fits of the outside density; it divides the three above
    sure_lead: float = 9.0  # in nats; a node this sure rests until a fit or a neighbour's move
    draws: int = 10_000  # values of noise at most, from which each is picked at random
    least_spread: float = 1e-3  # of the weights, against that of a sparse graph
    evenness: float = 0.45  # their squared mean over their mean square, below which they saturate
    attempts: int = 4  # at finding communities that pay, as a small graph's can melt away,
    attempted_edges: int = 1000  # and one more than this over the number of edges
    shuffles: int = 3
    margin: float = 0.03  # by which modularity must beat that of shuffled edges,
    small_margin: float = 1.0  # plus this over the root of the number of nodes


SETTINGS = Settings()


def communities(graph: Graph, seed: int = 0) -> Ints:
    """A community for each node, from 0. None spans two components."""
    rng = np.random.default_rng(seed)
    graph = graph if graph.weight.all() else graph.with_edges(graph.weight > 0)
    place, whole = in_nearby_order(graph)
    count, scattered = graph.components()
    component = np.empty_like(scattered)
    component[place] = scattered
    least = max(SETTINGS.least_nodes, SETTINGS.least_share * graph.node_count)
    is_large = np.bincount(component)[component] >= least
    labels = component.copy()
    if is_large.any():
        for nodes, adjacency in whole.pieces(np.where(is_large, component, np.int32(-1))):
            found = _communities_of(adjacency, rng)
            labels[nodes] = count + found
            count += int(found.max()) + 1
    return without_gaps(labels[place])


def _communities_of(adjacency: Adjacency, rng: "np.random.Generator") -> Ints:
    """Groups may show in the weights, or in who is linked at all. The clearer reading is taken."""
    networks = [_Network(each, rng) for each in _readings(adjacency)]
    starts = [(each, modular_groups(each.adjacency, 1, rng)) for each in networks]
    if len(starts) > 1:
        starts.sort(key=lambda start: -start[0].saving(start[1]))
    network, plain = starts[0]
    return network.communities(plain)


def _readings(adjacency: Adjacency) -> list[Adjacency]:
    """A few heavy edges would drown all the others, and pass for groups themselves."""
    weight = adjacency.weight / adjacency.weight.max()
    if weight.min() == 1:
        return [adjacency]
    is_even = weight.mean() ** 2 >= SETTINGS.evenness * np.mean(weight**2)
    weights = weight if is_even else _saturated(weight), _saturated(np.sqrt(weight))
    return [adjacency._replace(weight=each) for each in weights]


def _saturated(weight: Floats) -> Floats:
    return weight / (weight + weight.mean())


class _Network:
    """One component. Chance gives each pair a weight in proportion to its volumes' product."""

    def __init__(self, adjacency: Adjacency, rng: "np.random.Generator") -> None:
        self.count, self.rng, self.tails = adjacency.node_count, rng, adjacency.tails()
        # The model counts edges, so weights get the unit in which their variance is their mean.
        weight = adjacency.weight / adjacency.weight.max()
        sparse_spread = weight @ weight / weight.sum()
        mean = weight.sum() / (self.count * (self.count - 1))
        spread = max(sparse_spread - mean, SETTINGS.least_spread * sparse_spread)
        self.adjacency = adjacency._replace(weight=weight / spread)
        self.own = node_totals(self.adjacency)
        self.total = self.own[:, 0].sum() / 2
        self.products = ((2 * self.total) ** 2 - self.own[:, 1].sum()) / 2
        self.price = SETTINGS.price * math.log(self.count)

    def communities(self, plain: Ints) -> Ints:
        """`plain` are the groups of highest modularity."""
        edge_count = len(self.tails) // 2
        # Even a random tree falls into branches that would pass the tests below.
        is_bare_tree = edge_count < self.count and np.ptp(self.adjacency.weight) == 0
        if is_bare_tree or not plain.any():
            return np.zeros_like(plain)
        for _ in range(min(SETTINGS.attempts, SETTINGS.attempted_edges // edge_count + 1)):
            labels = self._sampled(self._proposed(plain), SETTINGS.sweeps)
            if self.saving(labels) > 0:
                rate = self._rates(self._totals(labels))[1]
                merged = climb(self.adjacency, self.own, labels, rate, self.price, self.rng)
                return max(self._sampled(merged, SETTINGS.last_sweeps), labels, key=self.saving)
        # Faint communities do not pay for their description, yet may be more than chance.
        if not self._beats_shuffles(plain):
            return np.zeros_like(plain)
        return labels if labels.any() else plain

    def _proposed(self, labels: Ints) -> Ints:
        """Modularity is a likelihood if its rate is the logarithmic mean of the two densities."""
        rate, alone = 1 / (2 * self.total), np.arange(self.count, dtype=np.int32)
        for _ in range(SETTINGS.rounds):
            inside, outside = self._rates(self._totals(labels))
            if inside <= outside:
                break
            before, rate = rate, (inside - outside) / math.log(inside / outside)
            if abs(rate / before - 1) < SETTINGS.settled:
                break
            labels = climb(self.adjacency, self.own, alone, rate, 0, self.rng)
        return climb(self.adjacency, self.own, labels, rate, 0, self.rng)

    def _sampled(self, labels: Ints, sweeps: int) -> Ints:
        """Each node's most frequent community. Gumbel noise makes a best move a Gibbs sample."""
        noise = self.rng.gumbel(size=min(SETTINGS.draws, 8 * len(self.tails)))
        labels, samples = labels.copy(), np.empty((SETTINGS.votes, self.count), np.int32)
        for fit, seed in enumerate(self.rng.integers(2**63, size=sweeps // SETTINGS.refit)):
            mover = Mover(self.adjacency, self.own, labels, self.price)
            rate = self._rates(mover.totals())[1]
            oldest = fit * SETTINGS.refit % SETTINGS.votes
            rows = samples[oldest : oldest + SETTINGS.refit]
            mover.sample(rows, rate, noise, seed, SETTINGS.sure_lead)
        support = np.array([(samples == row).sum(axis=0, dtype=np.uint8) for row in samples])
        return without_gaps(samples[support.argmax(axis=0), np.arange(self.count)])

    def _totals(self, labels: Ints) -> Floats:
        totals: Floats = Mover(self.adjacency, self.own, labels, self.price).totals()
        return totals

    def _rates(self, totals: Floats) -> tuple[float, float]:
        """The densities inside communities and outside."""
        weight, products = (each.sum() for each in _inner_tally(totals))
        overall = self.total / self.products
        # Half an edge at the overall density keeps both finite and above 0.
        inside = (weight + 0.5) / (products + 0.5 / overall)
        weight, products = max(self.total - weight, 0), max(self.products - products, 0)
        return inside, (weight + 0.5) / (products + 0.5 / overall)

    def saving(self, labels: Ints) -> float:
        """How many nats shorter the description is than with one community."""
        if not labels.any():
            return 0
        weight, products = _inner_tally(self._totals(labels))
        # What lies between the communities counts as one more.
        weight = np.append(weight, self.total - weight.sum())
        products = np.append(products, self.products - products.sum())
        expected = products * self.total / self.products
        kept = (weight > 0) & (expected > 0)
        fit = weight[kept] @ np.log(weight[kept] / expected[kept])
        sizes = np.bincount(labels).tolist()
        ways = math.lgamma(self.count + 1) - sum(math.lgamma(size + 1) for size in sizes)
        return float(fit - ways + math.lgamma(len(sizes) + 1) - self.price * (len(sizes) - 1))

    def _beats_shuffles(self, labels: Ints) -> bool:
        """Whether modularity is clearly higher than with the same edge ends paired at random."""
        weight = self.adjacency.weight[self.tails < self.adjacency.neighbor]
        margin = SETTINGS.margin + SETTINGS.small_margin / math.sqrt(self.count)
        bar = _modularity(self.adjacency, labels) / (1 + margin)
        for _ in range(SETTINGS.shuffles):
            tail, head = self.rng.permutation(self.tails).reshape(2, -1)
            kept = tail != head
            shuffled = Adjacency(*edges.adjacency(self.count, tail[kept], head[kept], weight[kept]))
            if _modularity(shuffled, modular_groups(shuffled, 1, self.rng)) >= bar:
                return False
        return True


def _inner_tally(totals: Floats) -> tuple[Floats, Floats]:
    """The weight in each community, and the sum of its pairs' products."""
    volume, squares, _, weight = totals.T
    return weight, np.maximum(volume**2 - squares, 0) / 2


def _modularity(adjacency: Adjacency, labels: Ints) -> float:
    shares = np.bincount(labels, adjacency.degrees()) / adjacency.weight.sum()
    is_inner = labels[adjacency.tails()] == labels[adjacency.neighbor]
    return float(adjacency.weight @ is_inner / adjacency.weight.sum() - shares @ shares)
