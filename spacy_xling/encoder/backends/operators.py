"""Every private operator of torch that we call.

torch promises nothing about these, so this is the file to check against a new release.
"""

from typing import Any

import torch
from torch import Tensor, nn

HAS_ONEDNN = torch.backends.mkldnn.is_available()
# With AVX2 alone, torch's default is as fast, and compiles no kernel for each shape.
_ONEDNN_IS_FASTER = HAS_ONEDNN and torch.backends.cpu.get_cpu_capability() != "AVX2"


def linear(x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """A dense layer, which predicts in float32 through oneDNN where that is faster.

    torch's default is MKL and thinc's is BLIS. On AMD's processors with AVX-512, they
    take two and four times as long.
    """
    plain = x.dtype == torch.float32 and not torch.is_autocast_enabled("cpu")
    predicts = x.is_cpu and x.numel() and not torch.is_grad_enabled()
    if _ONEDNN_IS_FASTER and plain and predicts:
        return torch.ops.mkldnn._linear_pointwise(x, weight, bias, "none", [], "")
    return nn.functional.linear(x, weight, bias)


def onednn_has_bfloat16() -> bool:
    return HAS_ONEDNN and torch.ops.mkldnn._is_mkldnn_bf16_supported()


def pack_int8(weight: Tensor) -> Tensor:
    """Signed bytes, in the layout that `int8_linear` reads."""
    return torch.ops.onednn.qlinear_prepack(weight, [256, weight.shape[1]])


def int8_linear(x: Tensor, *arguments: Any) -> Tensor:
    return torch.ops.onednn.qlinear_pointwise(x, *arguments)


def sigmoid_backward(gradient: Tensor, output: Tensor, *, out: Tensor) -> None:
    torch.ops.aten.sigmoid_backward.grad_input(gradient, output, grad_input=out)


def tanh_backward(gradient: Tensor, output: Tensor, *, out: Tensor) -> Tensor:
    return torch.ops.aten.tanh_backward.grad_input(gradient, output, grad_input=out)
