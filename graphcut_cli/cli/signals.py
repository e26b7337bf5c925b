"""Ending tidily when the system or a closed terminal asks."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import ClassVar
from weakref import WeakSet

_REPEAT_SECONDS = 0.1


class Terminated(SystemExit):
    """Unwinds the run as Ctrl-C does, but no algorithm takes it as a wish for its best so far."""

    on_their_way: ClassVar["WeakSet[Terminated]"] = WeakSet()

    def __init__(self, number: int) -> None:
        super().__init__(128 + number)
        self.signal = signal.Signals(number)
        self.on_their_way.add(self)


@contextmanager
def unwinding_on_termination() -> Iterator[None]:
    """Raise `Terminated` on SIGTERM and SIGHUP.

    An exception that lands in a finalizer, a fork's hooks or some imports is dropped, so the signal
    is repeated until the run has ended.
    """
    ended, usual_hook = threading.Event(), sys.unraisablehook
    repeaters: dict[int, threading.Thread] = {}  # by the signal that came

    def repeat(number: int) -> None:
        while not ended.wait(_REPEAT_SECONDS):
            os.kill(os.getpid(), number)

    def unwind(number: int, _: object) -> None:
        if Terminated.on_their_way or ended.is_set():  # the tidying must not be cut short
            return
        if number not in repeaters:
            repeaters[number] = threading.Thread(target=repeat, args=[number], daemon=True)
            repeaters[number].start()
        raise Terminated(number)

    def report_dropped(dropped: "sys.UnraisableHookArgs") -> None:
        if dropped.exc_type is not Terminated:
            usual_hook(dropped)

    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    # One that is ignored, as under nohup, stays so.
    taken = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    if threading.current_thread() is not threading.main_thread():
        taken = []
    try:
        sys.unraisablehook = report_dropped
        for number in taken:
            signal.signal(number, unwind)
        yield
    except Exception as error:
        if repeaters:  # a library has turned it into an error of its own
            raise Terminated(min(repeaters)) from error
        raise
    finally:
        ended.set()
        for repeater in filter(threading.Thread.is_alive, repeaters.values()):
            repeater.join()
        sys.unraisablehook = usual_hook
        for number in taken:
            signal.signal(number, signal.SIG_DFL)
