"""One low-priority process for long work, so that a reviewer's key press never waits for it."""

import contextlib
import inspect
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from typing import Any

from ..core.problems import Cancelled, Problem
from ..core.progress import Progress, silent
from .crashes import describe_bug

Job = Callable[..., Any]  # a function that pickle can name


class Worker:
    """Runs one job at a time. With an access, the job's first argument is that workspace."""

    def __init__(self) -> None:
        self._context = multiprocessing.get_context("spawn")  # as on Windows
        self._process: Any = None
        self._pipe: Any = None
        self._cancel = self._context.RawValue("b", 0)

    def _start(self) -> None:
        self._pipe, far = self._context.Pipe()
        self._process = self._context.Process(target=_serve, args=(far, self._cancel), daemon=True)
        self._process.start()
        far.close()

    def call(self, access: Any, job: Job, *args: Any, on_progress: Progress = silent) -> Any:
        self._cancel.value = 0
        try:
            if self._process is None or not self._process.is_alive():
                self._start()
            self._pipe.send((access, job, args))
            while (message := self._pipe.recv())[0] == "progress":
                on_progress(*message[1])
        except (EOFError, OSError):
            self.stop()
            raise Problem(
                "The background work stopped, perhaps for lack of memory. Saved work is safe; try again."
            ) from None
        if message[0] == "failed":
            raise message[1]
        return message[1]

    def cancel(self) -> None:
        self._cancel.value = 1

    def stop(self) -> None:
        if self._process is not None:
            self._pipe.close()
            self._process.join(30)
            self._process.kill()
            self._process.join()
            self._process = None


def _serve(pipe: Any, cancel: Any) -> None:
    import psutil

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with contextlib.suppress(psutil.Error):
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))
    workspace, lock, last = None, threading.Lock(), [0.0, ""]

    def progress(stage: str, share: float) -> None:
        if cancel.value:
            raise Cancelled
        with lock:
            if stage != last[1] or time.monotonic() - last[0] > 0.1:
                last[:] = time.monotonic(), stage
                pipe.send(("progress", (stage, share)))

    with contextlib.suppress(EOFError, OSError):
        while True:
            access, job, args = pipe.recv()
            try:
                if workspace is not None and workspace.access != access:
                    workspace, _ = None, workspace.close()
                if access is not None:
                    from ..core.workspace import Workspace

                    workspace = workspace or Workspace(access)
                    workspace.catch_up()
                    args = (workspace, *args)
                options = {"progress": progress} if "progress" in inspect.signature(job).parameters else {}
                answer = "done", job(*args, **options)
            except Exception as error:
                answer = "failed", error if isinstance(error, Problem) else Problem(describe_bug(error))
            pipe.send(answer)
    if workspace is not None:
        workspace.close()
    os._exit(0)  # nothing is left to save, and unloading the libraries takes a second
