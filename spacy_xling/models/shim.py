"""Runs a torch module as a thinc layer, and stores it without a pickle."""

from collections.abc import Callable
from typing import Any, Self

import safetensors.torch
import srsly
import torch
from thinc.api import (
    Optimizer,
    PyTorchShim,
    get_torch_default_device,
    torch2xp,
    xp2torch,
)
from torch import Tensor, nn

from ..encoder.backends.precision import has_bfloat16
from ..errors import XlingError


class LazyShim(PyTorchShim):
    """Builds its module once the sizes are known: from the data, or from bytes."""

    def __init__(self, factory: Callable[..., nn.Module]) -> None:
        super().__init__(None)
        self.factory = factory

    @property
    def module(self) -> Any:
        if self._model is None:
            raise XlingError("The model has no weights. Call nlp.initialize() first.")
        return self._model

    def build(self, **sizes: int) -> None:
        self.cfg = sizes
        self._model = self.factory(**sizes).to(get_torch_default_device())

    def tensor(self, values: Any) -> Tensor:
        return torch.as_tensor(values, device=self.device)

    def run(
        self, x: Any, *args: Any, is_train: bool
    ) -> tuple[list[Any], Callable[..., Any]]:
        """Call the module, which returns a tuple, on an array and further arguments.

        The callback takes the gradients of the leading outputs and gives that of `x`.
        """
        x = self.tensor(x) if isinstance(x, Tensor) else xp2torch(x, device=self.device)
        x.requires_grad_(is_train and x.dtype == torch.float32)
        mixed = is_train and has_bfloat16(self.device)
        with (
            torch.set_grad_enabled(is_train),
            torch.autocast(self.device.type, torch.bfloat16, enabled=mixed),
        ):
            outputs = self.module.train(is_train)(x, *args)

        def backprop(*gradients: Any) -> Any:
            tensors = [xp2torch(gradient, device=self.device) for gradient in gradients]
            torch.autograd.backward(outputs[: len(tensors)], tensors)
            return None if x.grad is None else torch2xp(x.grad)

        return [torch2xp(output) for output in outputs], backprop

    def finish_update(self, optimizer: Optimizer) -> None:
        """A module that keeps what it derives from its weights is told to drop that."""
        super().finish_update(optimizer)
        if hasattr(self.module, "weights_changed"):
            self.module.weights_changed()

    def to_bytes(self) -> bytes:
        weights = self._model and safetensors.torch.save(self._model.state_dict())
        return srsly.msgpack_dumps({"sizes": self.cfg, "weights": weights})

    def from_bytes(self, bytes_data: bytes) -> Self:
        stored: Any = srsly.msgpack_loads(bytes_data)
        if stored["weights"]:
            self.build(**stored["sizes"])
            self._model.load_state_dict(safetensors.torch.load(stored["weights"]))
        return self


def soften(pipe: Any, *temperatures: float) -> None:
    """A tagger takes one, and a parser those of heads and of relations."""
    pipe.model.shims[0].module.soften(*temperatures)
