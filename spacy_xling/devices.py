import ctypes
import gc
import os
import platform
from functools import cache
from importlib.util import find_spec

import torch
from thinc.api import require_gpu, set_gpu_allocator

from .errors import XlingError, first_line

# Settings of glibc's allocator, as malloc.h numbers them.
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def use_gpu(number: int) -> None:
    """Put every model that is made from now on onto that GPU, unless it is -1."""
    if number < 0:
        return
    if not torch.cuda.is_available():
        raise XlingError(f"Cannot use GPU {number}: this torch finds no CUDA device.")
    if not find_spec("cupy"):
        major = str(torch.version.cuda).partition(".")[0]
        raise XlingError(
            f"Cannot use GPU {number} without CuPy: pip install cupy-cuda{major}x"
        )
    try:
        require_gpu(number)
    except (ValueError, RuntimeError) as error:
        raise XlingError(f"Cannot use GPU {number}: {first_line(error)}") from error
    set_gpu_allocator("pytorch")


@cache
def guard_forks() -> None:
    """OpenMP's threads do not survive a fork: a child that waits for them hangs."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


def limit_kernel_caches() -> None:
    """For a process that is ours, before it first computes.

    oneDNN compiles kernels for each shape of batch. It and torch each keep 1,024, so
    that a long run would grow by some 700 MB.
    """
    for name in "ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY":
        os.environ.setdefault(name, "64")


def reuse_freed_memory() -> None:
    """For a process that is ours. It then holds up to 256 MB that it has freed.

    glibc would hand each training step's tensors back to the system, and getting them
    again takes up to a quarter of the next step.
    """
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, 32 << 20)  # the most that it allows
        libc.mallopt(_M_TRIM_THRESHOLD, 256 << 20)


def collect_garbage_less_often() -> None:
    """For a process that is ours, once it has imported what it needs.

    Python would go through every object of torch and of the corpora again and again,
    which takes a tenth of the time that reading or annotating a corpus does.
    """
    gc.freeze()
    gc.set_threshold(10_000)
