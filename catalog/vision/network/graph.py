"""A small way to write ONNX graphs as ordinary function calls."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

# ONNX Runtime's own fused operators, which the standard set lacks.
FUSED_DOMAIN = "com.microsoft"
FUSED = {"DynamicQuantizeMatMul", "FastGelu", "MatMulNBits", "MultiHeadAttention"}


@dataclass(frozen=True)
class Linear:
    """`x @ weight + bias`, with weight shaped (inputs, outputs)."""

    weight: np.ndarray
    bias: np.ndarray


@dataclass(frozen=True)
class Norm:
    """The gain and bias of a layer normalisation."""

    gain: np.ndarray
    bias: np.ndarray


class Graph:
    def __init__(self, input_name: str, dtype: type, shape: list[int]) -> None:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self.input = input_name
        self._graph = helper.make_graph(
            [], "tower", [helper.make_tensor_value_info(input_name, kind, shape)], []
        )

    def op(self, kind: str, *inputs: str | np.ndarray | list[int], **attributes: Any) -> str:
        """Add a node and return the name of its result. Arrays and lists become constants."""
        names = [part if isinstance(part, str) else self._constant(part) for part in inputs]
        result = f"{kind}_{len(self._graph.node)}"
        domain = FUSED_DOMAIN if kind in FUSED else None
        self._graph.node.append(
            helper.make_node(kind, names, [result], domain=domain, **attributes)
        )
        return result

    def linear(self, x: str, layer: Linear) -> str:
        return self.op("Add", self.op("MatMul", x, layer.weight), layer.bias)

    def largest(self, x: str, count: int) -> str:
        """The places of the largest values along the last axis."""
        places = f"{self.op('TopK', x, [count])}_places"
        self._graph.node[-1].output.append(places)
        return places

    def finish(self, outputs: Mapping[str, str]) -> onnx.ModelProto:
        """The model whose named outputs are the given results."""
        for name, result in outputs.items():
            self._graph.node.append(helper.make_node("Identity", [result], [name]))
            self._graph.output.append(
                helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None)
            )
        opsets = [helper.make_opsetid("", 18), helper.make_opsetid(FUSED_DOMAIN, 1)]
        return helper.make_model(self._graph, opset_imports=opsets, ir_version=10)

    def _constant(self, value: np.ndarray | list[int]) -> str:
        array = np.array(value, np.int64) if isinstance(value, list) else value
        name = f"constant_{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(array, name))
        return name
