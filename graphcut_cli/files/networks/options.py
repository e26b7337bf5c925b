"""Whether to use the pretrained networks, and which those are."""

import os
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from graphcut_cli.checks import require_switch
from graphcut_cli.feedback import InputError, UsageError

if TYPE_CHECKING:
    from graphcut_cli.imaging.image import Image
    from graphcut_cli.imaging.shapes.sight import Sight


class Published(NamedTuple):
    """A network's weights on Hugging Face."""

    repository: str
    revision: str
    sha256: str

    @property
    def name(self) -> str:
        return self.repository.partition("/")[2]


DINO = Published(
    "facebook/dinov2-small",
    "ed25f3a31f01632728cabb09d1542f84ab7b0056",
    "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
)
SAM = Published(
    "facebook/sam2.1-hiera-tiny",
    "de431c4043854a71d8101e17995dfe596bf101a5",
    "48c14467e5cf9e51870511feb72c89688e82dd74523142c0538b663e193ac2a7",
)
IDENTITY = " ".join(f"{each.name}@{each.sha256[:8]}" for each in (DINO, SAM))


@dataclass(frozen=True, kw_only=True)
class NetworkOptions:
    pretrained: bool = False
    # The weights are checked by their hashes, so where they lie does not change a result.
    models: str | None = field(default=None, repr=False)
    identity: str | None = field(default=None, init=False)  # for the journal and the records

    def __post_init__(self) -> None:
        require_switch("--pretrained", self.pretrained)
        if self.models is not None:
            if not self.pretrained:
                raise UsageError("--models would be ignored without --pretrained.")
            if not isinstance(self.models, str | os.PathLike):
                raise UsageError(f"--models must be a folder, not {self.models!r}.")
            # A worker may have another current folder.
            object.__setattr__(self, "models", os.path.abspath(self.models))
        object.__setattr__(self, "identity", IDENTITY if self.pretrained else None)

    def prepare(self) -> None:
        """Fetch what is missing now, so that a failure is told once and not for each input."""
        if self.pretrained:
            from graphcut_cli.files.networks.store import prepare

            prepare(self.models)

    def sight_of(self, image: "Image", threads: int) -> "Sight | None":
        """The image as the networks see it, if they are asked for."""
        if not self.pretrained:
            return None
        from graphcut_cli.files.networks.store import open_networks
        from graphcut_cli.imaging.shapes.sight import Sight

        if image.is_volume:
            raise InputError("the networks know photos, not volumes. Drop --pretrained.")
        return Sight(open_networks(self.models, threads), image.appearance)

    @property
    def details(self) -> dict[str, str]:
        return {"networks": self.identity} if self.identity else {}
