"""Write an ONNX graph layer by layer, in floats, half floats or with 8-bit arithmetic.

Given the statistics of its activations (see `training.ranges`), a graph multiplies 8-bit
activations by 7-bit weights, which doubles the speed of AVX2 and cannot overflow its 16-bit sums.
Without them it is the exact float network, and `watched` names the tensors to take statistics of.
A linear layer without statistics stays in floats.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from indexer.vision.arrays import Array

WEIGHT_LIMIT = 63
RUNTIME_OPERATORS = {"DynamicQuantizeMatMul", "MultiHeadAttention", "QLinearAdd"}


@dataclass(frozen=True)
class Maps:
    """Feature maps. In an 8-bit graph their real value is (tensor - zero) * scale * gain."""

    tensor: str
    name: str = ""
    scale: float = 1.0
    zero: int = 0
    gain: Array | None = None  # by channel


class Graph:
    def __init__(
        self,
        weights: Mapping[str, Array],
        statistics: Mapping[str, Array] | None,
        floats: type = np.float32,  # those within; inputs and outputs are always 32-bit
    ):
        self.weights, self.floats = weights, np.dtype(floats)
        self.statistics = statistics or {}  # by name: rows of each channel's mean, low and high
        self.watched: dict[str, tuple[str, int]] = {}  # name: the tensor and its channel axis
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []

    def input(self, name: str, dtype: type, shape: list[int | str]) -> str:
        element = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._inputs.append(helper.make_tensor_value_info(name, element, shape))
        return self.cast(name) if dtype is np.float32 else name

    def cast(self, x: str) -> str:
        """To the graph's own floats."""
        return self.op("Cast", x, to=helper.np_dtype_to_tensor_dtype(self.floats))

    def op(self, operator: str, *inputs: str | Array | np.generic, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"{operator}{len(self._nodes)}"
        domain = "com.microsoft" if operator in RUNTIME_OPERATORS else None
        self._nodes.append(helper.make_node(operator, names, [output], domain=domain, **attributes))
        return output

    def finish(self, outputs: Mapping[str, str]) -> onnx.ModelProto:
        named = [
            helper.make_node("Cast", [tensor], [name], to=onnx.TensorProto.FLOAT)
            for name, tensor in outputs.items()
        ]
        results = [helper.make_empty_tensor_value_info(name) for name in outputs]
        graph = helper.make_graph(
            self._nodes + named, "network", self._inputs, results, self._constants
        )
        versions = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=10)

    def normalise(self, x: str, name: str, epsilon: float) -> str:
        gain, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return self.op("LayerNormalization", x, gain, bias, epsilon=epsilon)

    def linear(self, x: str, name: str, *, gain: Array | None = None) -> str:
        """The checkpoint's layer `name`, its outputs multiplied by `gain`."""
        weight, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        weight = weight.reshape(len(weight), -1)
        if gain is not None:
            weight, bias = weight * gain[:, None], bias * gain
        self.watched[name] = x, -1
        if name not in self.statistics:
            return self.op("Add", self.op("MatMul", x, weight.T), bias)
        mean, low, high = self.statistics[name]
        # A few channels are far wider than the rest. Moving part of that into the weights leaves
        # the others more of the 256 levels (SmoothQuant, Xiao et al.).
        spread = _evened(np.maximum(high, -low) / (np.abs(weight).max(axis=0) + 1e-8))
        levels, step, bias = _round(weight * spread, bias, mean / spread)
        x = self.op("Mul", x, 1 / spread)
        return self.op("DynamicQuantizeMatMul", x, levels.T, step, "", bias)

    def gain(self, *names: str) -> Array | None:
        """A factor for each channel that evens out the ranges of these maps."""
        if not self.statistics:
            return None
        return _evened(np.max([self.statistics[name][2] for name in names], axis=0))

    def quantise(self, x: str, name: str) -> Maps:
        maps = self._maps(x, name, self.gain(name))
        if maps.gain is None:
            return maps
        x = self.op("Mul", x, 1 / maps.gain[:, None, None])
        return self._maps(self.op("QuantizeLinear", x, *_coding(maps)), name, maps.gain)

    def dequantise(self, maps: Maps) -> str:
        if maps.gain is None:
            return maps.tensor
        x = self.op("DequantizeLinear", maps.tensor, *_coding(maps))
        return self.op("Mul", x, maps.gain[:, None, None])

    def convolve(
        self,
        x: Maps,
        name: str,
        kernel: tuple[Array, Array],
        gain: Array | None,
        *,
        stride: int = 1,
        relu: bool = True,
    ) -> Maps:
        weight, bias = kernel
        shape = {"pads": [weight.shape[-1] // 2] * 4, "strides": [stride] * 2}
        if gain is None or x.gain is None:
            y = self.op("Conv", x.tensor, weight, bias, **shape)
            return self._maps(self.op("Relu", y) if relu else y, name, None)
        weight = weight * x.gain[:, None, None] / gain[:, None, None, None]
        levels, step, bias = _round(weight, bias / gain, self.statistics[x.name][0] / x.gain)
        offset = np.rint(bias / (step * x.scale)).astype(np.int32)
        # A range that starts at zero clips negative values, which is the ReLU.
        coding = _coding(self._maps("", name, gain))
        kernel_inputs = levels, step, np.zeros(len(step), np.int8)
        y = self.op("QLinearConv", x.tensor, *_coding(x), *kernel_inputs, *coding, offset, **shape)
        return self._maps(y, name, gain)

    def add_relu(self, a: Maps, b: Maps, name: str) -> Maps:
        if a.gain is None:
            return self._maps(self.op("Relu", self.op("Add", a.tensor, b.tensor)), name, None)
        coding = _coding(self._maps("", name, a.gain))
        y = self.op("QLinearAdd", a.tensor, *_coding(a), b.tensor, *_coding(b), *coding)
        return self._maps(y, name, a.gain)

    def _maps(self, tensor: str, name: str, gain: Array | None) -> Maps:
        if gain is None:
            self.watched[name] = tensor, 1
            return Maps(tensor, name)
        _, lows, highs = self.statistics[name] / gain
        low, high = min(lows.min(), 0), highs.max()
        scale = float(high - low) / 255
        return Maps(tensor, name, scale, round(-low / scale), gain)

    def _constant(self, value: Array | np.generic) -> str:
        name = f"constant{len(self._constants)}"
        array = np.asarray(value, self.floats if value.dtype == np.float32 else None)
        self._constants.append(numpy_helper.from_array(array, name))
        return name


def _coding(maps: Maps) -> tuple[np.float32, np.uint8]:
    return np.float32(maps.scale), np.uint8(maps.zero)


def _evened(ranges: Array) -> Array:
    typical = np.median(ranges[ranges > 0])
    return np.power(np.maximum(ranges / typical, 0.05), 0.4, dtype=np.float32)


def _round(weight: Array, bias: Array, mean_input: Array) -> tuple[Array, Array, Array]:
    """Whole-number weights, each output's step, and a bias that cancels the mean rounding error."""
    rows = weight.reshape(len(weight), len(mean_input), -1)
    # The floor keeps the bias of a dead channel within 32 bits.
    step = np.maximum(np.abs(rows).max(axis=(1, 2)), 1e-4 * np.abs(bias) + 1e-8) / WEIGHT_LIMIT
    exact = rows / step[:, None, None]
    levels = np.rint(exact)
    # Neighbouring pixels are alike, so a kernel's errors cancel if they sum to nothing: round the
    # closest calls the other way until they do (SQuant, Guo et al.).
    excess = np.rint((exact - levels).sum(axis=2, keepdims=True))
    rank = ((levels - exact) * np.sign(excess)).argsort(axis=2).argsort(axis=2)
    levels = np.clip(levels + np.sign(excess) * (rank < abs(excess)), -WEIGHT_LIMIT, WEIGHT_LIMIT)
    error = (levels * step[:, None, None] - rows).sum(axis=2) @ mean_input
    return levels.reshape(weight.shape).astype(np.int8), step, (bias - error).astype(np.float32)
