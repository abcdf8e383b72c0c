"""Files that are loaded again whenever they are saved."""

import atexit
import queue
import sys
import threading
import warnings
from typing import Callable

from ._errors import CompileWarning, Error, c_string, create, read_error
from ._library import LoadCallback, WarningCallback, lib
from ._module import Module, Session
from ._reload import Reviewer

OnLoad = Callable[[Module | Error], object]


class Watch:
    """Keeps its engine open until it is stopped, or the engine is closed."""

    def __init__(
        self, session: Session, path: str, options: int, module_at: Callable[[int], Module], on_load: OnLoad,
        reviewer: Reviewer
    ) -> None:
        # The engine's thread only posts news, so that `on_load` is free to wait for it, or close it.
        news: queue.SimpleQueue[int | Error | CompileWarning | None] = queue.SimpleQueue()
        self._session, self._news, self._lock = session, news, threading.Lock()
        self._callbacks = (
            WarningCallback(lambda _, warning: news.put(CompileWarning(str(read_error(warning))))),
            LoadCallback(lambda _, module, error: news.put(module or read_error(error))),
        )
        self._reviewer = reviewer
        reviewer.install(options)
        lib.kiln_load_options_on_warning(options, self._callbacks[0], None)
        with session.lifetime as engine:
            self._address = create(
                lib.kiln_watch_file, engine, c_string(path), options, self._callbacks[1], None
            )
            session.closers.add(self.stop)
        atexit.register(self.stop)
        threading.Thread(target=self._deliver, args=(module_at, on_load), daemon=True).start()

    def _deliver(self, module_at: Callable[[int], Module], on_load: OnLoad) -> None:
        while (item := self._news.get()) is not None and self._address:
            try:
                if isinstance(item, CompileWarning):
                    warnings.warn(item)
                else:
                    on_load(module_at(item) if isinstance(item, int) else item)
            except Exception as error:  # One bad round does not end the watch.
                sys.excepthook(type(error), error, error.__traceback__)

    def stop(self) -> None:
        """No load follows. A call of `on_load` that has begun still finishes."""
        with self._lock:
            if self._address:
                with self._session.lifetime:
                    lib.kiln_watch_stop(self._address)
                self._address = 0
        self._news.put(None)
        self._session.closers.discard(self.stop)
        atexit.unregister(self.stop)

    def __enter__(self) -> "Watch":
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()
