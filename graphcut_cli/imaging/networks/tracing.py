"""Writing a forward pass as plain Python, and getting an ONNX model of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from graphcut_cli.core.arrays import Array, Floats

_OPERATOR_SETS = {"": 20, "com.microsoft": 1}
_FILE_VERSION = 9


@dataclass(frozen=True, eq=False)
class Tensor:
    """A value that the model will compute. Channels come last."""

    trace: "Trace"
    name: str

    def apply(self, operator: str, *others: Any, **attributes: Any) -> "Tensor":
        return self.trace.node(operator, [self, *others], **attributes)

    def __add__(self, other: "Tensor | Array") -> "Tensor":
        return self.apply("Add", other)

    def __mul__(self, other: "Tensor | Array") -> "Tensor":
        return self.apply("Mul", other)

    def __matmul__(self, other: "Tensor | Array") -> "Tensor":
        return self.apply("MatMul", other)

    def reshape(self, *shape: int) -> "Tensor":
        return self.apply("Reshape", shape)

    def transpose(self, *axes: int) -> "Tensor":
        return self.apply("Transpose", perm=axes)

    def slice(self, axis: int, start: int, stop: int = 2**31) -> "Tensor":
        return self.apply("Slice", [start], [stop], [axis])

    def attend(self, keys: "Tensor", values: "Tensor", heads: int) -> "Tensor":
        """Scaled dot-product attention of these queries. Each is batch, tokens and channels."""
        return self.apply(
            "MultiHeadAttention", keys, values, num_heads=heads, domain="com.microsoft"
        )


class Trace:
    """Records the operations on its tensors. Layers are named as in the published weights."""

    def __init__(self, weights: Mapping[str, Floats]) -> None:
        self.weights = weights
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []

    def input(self, name: str, *shape: int | str) -> Tensor:
        """A word stands for a size that may differ between runs."""
        self._inputs.append(helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, shape))
        return Tensor(self, name)

    def node(self, operator: str, inputs: Sequence[Any], **attributes: Any) -> Tensor:
        names = [each.name if isinstance(each, Tensor) else self._constant(each) for each in inputs]
        output = f"{operator}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return Tensor(self, output)

    def layer(self, name: str) -> tuple[Floats, Floats]:
        """A linear layer's or a pointwise convolution's matrix, inputs by outputs, and its bias."""
        weight = self.weights[f"{name}.weight"]
        return weight.reshape(len(weight), -1).T, self.weights[f"{name}.bias"]

    def linear(self, tensor: Tensor, name: str) -> Tensor:
        matrix, bias = self.layer(name)
        return tensor @ matrix + bias

    def norm(self, tensor: Tensor, name: str, epsilon: float = 1e-6) -> Tensor:
        scale, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return tensor.apply("LayerNormalization", scale, bias, axis=-1, epsilon=epsilon)

    def model(self, **outputs: Tensor) -> bytes:
        for name, tensor in outputs.items():
            self._nodes.append(helper.make_node("Identity", [tensor.name], [name]))
        results = [
            helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in outputs
        ]
        graph = helper.make_graph(self._nodes, "network", self._inputs, results, self._constants)
        operator_sets = [helper.make_opsetid(*each) for each in _OPERATOR_SETS.items()]
        model = helper.make_model(graph, opset_imports=operator_sets, ir_version=_FILE_VERSION)
        return model.SerializeToString()

    def _constant(self, value: Any) -> str:
        array, name = np.asarray(value), f"constant_{len(self._constants)}"
        array = array.astype(np.float32 if array.dtype.kind == "f" else np.int64)
        self._constants.append(numpy_helper.from_array(array, name))
        return name
