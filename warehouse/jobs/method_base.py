"""The base class of gene methods and paper methods."""

import time
from abc import ABC
from typing import ClassVar


class Method(ABC):
    # When Python executed the class statement. A newer source file is not the running code.
    defined_at_ns: ClassVar[int]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.defined_at_ns = time.time_ns()
