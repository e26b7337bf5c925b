"""Singleton adoption (Hartuv and Shamir, 2000): a node in no cluster joins its neighbours'."""

import numpy as np

from graphcut_cli.core.arrays import Array, Ints
from graphcut_cli.core.graph import Adjacency


def adopt_singletons(adjacency: Adjacency, labels: Ints) -> None:
    """A singleton joins the cluster with most of its neighbours, if no other has as many.

    It stays out if more of its neighbours are singletons too. Singletons have label 0, and
    `labels` changes in place.
    """
    # One entry for each singleton and each label among its neighbours.
    singleton, label, votes = _count_neighbors_by_label(adjacency, labels)
    # Fellow singletons are a candidate like any cluster, except that they lose a tie.
    score = np.where(label == 0, votes - 0.5, votes)

    best_score = np.zeros(len(labels))
    np.maximum.at(best_score, singleton, score)
    leads = score == best_score[singleton]
    leader_count = np.bincount(singleton[leads], minlength=len(labels))
    wins = leads & (leader_count[singleton] == 1)
    labels[singleton[wins]] = label[wins]


def _count_neighbors_by_label(adjacency: Adjacency, labels: Ints) -> tuple[Array, Array, Array]:
    """Return three columns: a singleton, a label, and how many of its neighbours have that."""
    tails = adjacency.tails()
    from_singleton = labels[tails] == 0
    label_count = int(labels.max()) + 1
    # Each pair is packed into one number, as those sort far faster than rows.
    pairs = tails[from_singleton].astype(np.int64) * label_count
    pairs += labels[adjacency.neighbor[from_singleton]]
    distinct_pairs, counts = np.unique(pairs, return_counts=True)
    singleton, label = np.divmod(distinct_pairs, label_count)
    return singleton, label, counts
