"""The choice of an image's graph."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from graphcut_cli.checks import require_choice, require_number
from graphcut_cli.feedback import UsageError

if TYPE_CHECKING:  # a graph file should not wait for the image code to load
    from graphcut_cli.imaging.image import Image
    from graphcut_cli.imaging.segments.image_graph import ImageGraph
    from graphcut_cli.imaging.shapes.sight import Sight


@dataclass(frozen=True, kw_only=True)
class GraphRecipe:
    graph: str = "regions"
    radius: float | None = None
    sigma_color: float | None = None
    sigma_space: float | None = None

    def __post_init__(self) -> None:
        require_choice("--graph", self.graph, ("regions", "pixels"))
        require_number("--radius", self.radius, least=1, most=1000)
        require_number("--sigma-color", self.sigma_color, least=1e-9)
        require_number("--sigma-space", self.sigma_space, least=1e-9)
        if self.graph != "pixels" and (self.radius or self.sigma_color or self.sigma_space):
            raise UsageError("--radius, --sigma-color and --sigma-space need --graph pixels.")

    def build(self, image: "Image", least_nodes: int, sight: "Sight | None") -> "ImageGraph":
        if self.graph == "pixels":
            from graphcut_cli.imaging.segments.pixel_graph import pixel_graph

            # The defaults are Shi and Malik's.
            radius = self.radius or 15**0.5
            return pixel_graph(image, radius, self.sigma_color or 0.1, self.sigma_space or 4)
        from graphcut_cli.imaging.segments.region_graph import region_graph

        return region_graph(image, least_nodes, sight)
