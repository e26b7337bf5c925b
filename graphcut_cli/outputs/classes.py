"""What a result's parts are called."""

from graphcut_cli.imaging.segmentation import Objects, Segmentation


def class_names(result: Segmentation) -> dict[int, str]:
    """For each part that has a class, its name, or else its number."""
    identities = result.identities if isinstance(result, Objects) else ()
    return {
        part: identity.name or str(identity.category)
        for part, identity in enumerate(identities, 1)
        if identity.name or identity.category is not None
    }
