"""Eight-bit convolutions, which a CPU runs over twice as fast."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper
from onnxruntime.quantization import QuantFormat, QuantType, quantize_static

from cheney.models.shapes import LOCATOR_MAX_SIDE
from datasets.chance import Image


class _Examples:
    def __init__(self, batches: Iterable[Image]) -> None:
        self._inputs = ({"pictures": batch} for batch in batches)

    def get_next(self) -> dict[str, Image] | None:
        return next(self._inputs, None)


def quantise(path: Path, batches: Iterable[Image]) -> None:
    """Rewrite an ONNX file, with ranges taken from these inputs. The heads stay in floats."""
    nodes = onnx.load(path).graph.node
    hidden = {name for node in nodes if node.op_type == "Relu" for name in node.input}
    heads = [node.name for node in nodes if node.op_type == "Conv" and node.output[0] not in hidden]
    quantize_static(
        path,
        path,
        _Examples(batches),
        quant_format=QuantFormat.QDQ,
        per_channel=True,
        reduce_range=True,  # or sums overflow on processors without VNNI
        activation_type=QuantType.QUInt8,
        op_types_to_quantize=["Conv", "Relu", "MaxPool", "Resize"],
        nodes_to_exclude=heads,
    )
    model = onnx.load(path)
    _keep_bytes(model.graph)
    _replace_input_cast(model.graph)
    _replace_range_casts(model.graph)
    onnx.save(model, path)


def _keep_bytes(graph: onnx.GraphProto) -> None:
    """Spare the pixels their trip to floats and back, if the first layer takes them as they are."""
    values = {tensor.name: tensor for tensor in graph.initializer}
    casts = {node.output[0]: node for node in graph.node if node.op_type == "Cast"}
    for node in graph.node:
        if node.op_type == "QuantizeLinear" and (cast := casts.get(node.input[0])):
            if [numpy_helper.to_array(values[name]) for name in node.input[1:]] == [1, 0]:
                node.CopyFrom(helper.make_node("Identity", cast.input, node.output))
                graph.node.remove(cast)
            return


def _replace_input_cast(graph: onnx.GraphProto) -> None:
    """Turn pixels into floats by DequantizeLinear, which gives the same values as Cast.

    Chromium takes 100 MB and seconds to optimise onnxruntime-web's Cast, once a network runs it.
    """
    transposed = {node.output[0] for node in graph.node if node.input[:1] == ["pictures"]}
    for node in graph.node:
        if node.op_type == "Cast" and node.input[0] in transposed:
            graph.initializer.append(numpy_helper.from_array(np.array(1, np.float32), "one"))
            node.CopyFrom(helper.make_node("DequantizeLinear", [*node.input, "one"], node.output))


def _replace_range_casts(graph: onnx.GraphProto) -> None:
    """Look each cell's number up in a table of floats, for the same reason."""
    ranges = {node.output[0] for node in graph.node if node.op_type == "Range"}
    casts = [node for node in graph.node if node.op_type == "Cast" and node.input[0] in ranges]
    if casts:
        cells = np.arange(LOCATOR_MAX_SIDE // 16, dtype=np.float32)  # at the boxes' finer stride
        graph.initializer.append(numpy_helper.from_array(cells, "cells"))
    for node in casts:
        node.CopyFrom(helper.make_node("Gather", ["cells", node.input[0]], node.output))
