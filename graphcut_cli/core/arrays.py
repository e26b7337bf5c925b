"""Names for the array types that pass between layers."""

from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

Shape = tuple[int, ...]

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Array: TypeAlias = NDArray[Any]
    Ints: TypeAlias = NDArray[np.int32]
    Floats: TypeAlias = NDArray[np.floating[Any]]
    Bytes: TypeAlias = NDArray[np.uint8]
    Mask: TypeAlias = NDArray[np.bool_]
else:  # importing numpy.typing would add to every start-up
    Array = Ints = Floats = Bytes = Mask = np.ndarray
