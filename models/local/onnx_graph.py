"""Write an ONNX graph with its weights in a file beside it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

CONTRIB = "com.microsoft"
Shape = Sequence[int | str]

_WEIGHTS_FILE = "weights.bin"
_PAGE = 4096


class Graph:
    """Each method adds to the graph and returns the name of the value it made."""

    def __init__(self, weights: BinaryIO) -> None:
        self.proto = onnx.GraphProto(name="model")
        self._weights = weights
        self._names = (f"value{number}" for number in count())

    def input(self, name: str, dtype: type[np.generic], shape: Shape) -> str:
        self.proto.input.append(_value_info(name, dtype, shape))
        return name

    def output(self, name: str, shape: Shape) -> str:
        self.proto.output.append(_value_info(name, np.float32, shape))
        return name

    def constant(self, array: NDArray[Any]) -> str:
        name = next(self._names)
        if array.nbytes < _PAGE:
            self.proto.initializer.append(numpy_helper.from_array(array, name))
            return name
        # Page alignment lets the runtime map the weights instead of copying them.
        self._weights.write(bytes(-self._weights.tell() % _PAGE))
        place = {"location": _WEIGHTS_FILE, "offset": self._weights.tell(), "length": array.nbytes}
        self._weights.write(array.tobytes())
        tensor = self.proto.initializer.add(
            name=name,
            dims=array.shape,
            data_type=helper.np_dtype_to_tensor_dtype(array.dtype),
            data_location=onnx.TensorProto.EXTERNAL,
        )
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        return name

    def op(
        self, kind: str, *inputs: str | NDArray[Any], outputs: Sequence[str] = (), **attributes: Any
    ) -> str:
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        outputs = outputs or [next(self._names)]
        self.proto.node.append(helper.make_node(kind, names, outputs, **attributes))
        return outputs[0]


@contextmanager
def write_graph(folder: Path) -> Iterator[Graph]:
    with (folder / _WEIGHTS_FILE).open("wb") as weights:
        graph = Graph(weights)
        yield graph
    opsets = [helper.make_opsetid("", 21), helper.make_opsetid(CONTRIB, 1)]
    model = helper.make_model(graph.proto, opset_imports=opsets, ir_version=10)
    onnx.save(model, folder / "model.onnx")


def _value_info(name: str, dtype: type[np.generic], shape: Shape) -> onnx.ValueInfoProto:
    element = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
    return helper.make_tensor_value_info(name, element, shape)
