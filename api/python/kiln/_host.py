"""What Python's host functions raise."""

import threading

from ._errors import Code, Error
from ._library import lib


class Failures:
    """Carries exceptions from host functions, on any thread, to the calls that they end."""

    KEPT = 16

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._raised: list[tuple[str, BaseException]] = []

    def record(self, exception: BaseException) -> int:
        """Returns the kiln_error that stands for it."""
        text = f"{type(exception).__name__}: {exception}".replace("\0", " ").encode(errors="replace")
        with self._lock:
            self._raised = [*self._raised[1 - self.KEPT:], (text.decode(), exception)]
        return int(lib.kiln_error_create(text))

    def cause_of(self, error: Error) -> BaseException | None:
        with self._lock:
            for index, (text, _) in reversed(list(enumerate(self._raised))):
                if error.code == Code.HOST_ERROR and text in error.message:
                    return self._raised.pop(index)[1]
        return None
