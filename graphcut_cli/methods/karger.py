"""`karger` and `karger-stein`: minimum cuts by random contraction."""

from dataclasses import dataclass

from graphcut_cli.checks import require_number
from graphcut_cli.core.graph import Graph
from graphcut_cli.core.karger import Recursion, contraction_cut
from graphcut_cli.core.partition import Partition
from graphcut_cli.feedback import UsageError
from graphcut_cli.methods.mincut import GlobalCut


@dataclass(frozen=True, kw_only=True)
class Karger(GlobalCut):
    name = "karger"
    details = (
        "trials",
        "successes",
        "failure_probability",
        "certified",
        "found_by",
        "stopped",
        "cuts",
        "miss_probability",
    )
    trials: int | None = None
    failure_probability: float | None = None
    time_limit: float | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.trials is not None and self.failure_probability is not None:
            raise UsageError("--trials and --failure-probability each set the other. Choose one.")
        require_number("--trials", self.trials, whole=True, least=1)
        require_number("--failure-probability", self.failure_probability, above=0, below=1)
        require_number("--time-limit", self.time_limit, above=0)

    def recursion(self, node_count: int) -> Recursion:
        return Recursion.karger(node_count)

    def cut(self, graph: Graph) -> Partition:
        return contraction_cut(
            graph,
            self.recursion(graph.node_count),
            trials=self.trials,
            failure_probability=self.failure_probability,
            time_limit=self.time_limit,
            list_all=self.all_cuts,
            seed=self.seed,
            jobs=self.jobs,
        )


class KargerStein(Karger):
    name = "karger-stein"

    def recursion(self, node_count: int) -> Recursion:
        return Recursion.karger_stein(node_count)
