"""Numba compilation of kernels, with an on-disk cache if a cache directory is writable."""

from collections.abc import Callable
from typing import Any, cast

from numba import njit


def compile_kernel[Function: Callable[..., object]](
    **options: Any,
) -> Callable[[Function], Function]:
    """Return a decorator for `njit(nogil=True, **options)`.

    Numba caches in NUMBA_CACHE_DIR, beside the source file or in the user's cache directory. If
    none of them is writable, `cache=True` raises on import; each process then compiles in memory.
    """

    def compile_function(function: Function) -> Function:
        try:
            kernel = njit(cache=True, nogil=True, **options)(function)
        except RuntimeError:
            kernel = njit(nogil=True, **options)(function)
        return cast(Function, kernel)

    return compile_function
