"""The main program of a host process. It reads requests from standard input and writes replies to standard output."""

import builtins
import faulthandler
import os
import random
import sys
import threading
import time
import traceback
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from queue import SimpleQueue
from types import FrameType
from typing import Any

import numpy as np

from wayscope.base.child import Parent
from wayscope.base.errors import PluginError, WayscopeError
from wayscope.base.folders import PACKAGE
from wayscope.plugins.decorators import ALGORITHM, HEURISTIC, REGISTERED
from wayscope.plugins.guest.api import (
    Job,
    Search,
    Traveller,
    estimates_from,
    expanded_by,
    route_from,
    routes_from,
    tally_of,
)
from wayscope.plugins.guest.importing import code_of, imported
from wayscope.plugins.messages import LOAD, STOP, EventCounts, Pulse, Reply, Request, RouteWanted
from wayscope.world.grid import Cell
from wayscope.world.map import Map


def refuse_input(prompt: object = "", /) -> str:
    raise WayscopeError("a plug-in has no keyboard for input(): use a parameter with a default")


def advice_on(error: BaseException) -> str:
    """A hint for an exception that beginners often meet and Python's message does not explain, or else ""."""
    if isinstance(error, AttributeError) and isinstance(error.obj, Search | Job | Traveller | Map):
        names = [name for name in dir(error.obj) if not name.startswith("_")]
        if near := get_close_matches(error.name or "", names, n=1):
            return f"Did you mean '{near[0]}'?"
        return f"It has {', '.join(names)}" if isinstance(error.obj, Search | Job) else ""
    if isinstance(error, TypeError) and f"'{Map.__name__}'" in str(error):
        return "That is the whole map, not a cell or an array: its costs are in .costs[y, x]"
    if isinstance(error, RecursionError):
        return "If the recursion does end, keep a list as your stack: a route can be longer than Python allows"
    if isinstance(error, SystemExit):
        return "Return from the function instead of exiting"
    return ""


def traceback_from(error: BaseException) -> str:
    """As Python would print it, without Wayscope's own frames. It is "" if there are no others."""
    whole = traceback.TracebackException.from_exception(error)
    own = [frame for frame in whole.stack if not Path(frame.filename).is_relative_to(PACKAGE) and frame.line]
    whole.stack = traceback.StackSummary.from_list(own)
    return "".join(whole.format())[-LONGEST_TRACEBACK:].rstrip() if own or isinstance(error, SyntaxError) else ""


LONGEST_TRACEBACK = 20_000
PULSE_SECONDS = 0.1
SPARE_SECONDS = 10
LONGEST_SECONDS = 1e6
LONGEST_MESSAGE = 300

Frames = Sequence[tuple[FrameType, int]]  # each with its line, innermost first


class Guest:
    def __init__(self) -> None:
        self._parent = Parent()
        self._nowhere = os.open(os.devnull, os.O_RDWR)
        sys.stdout = sys.stderr
        builtins.input = refuse_input
        self._inbox = SimpleQueue[Any]()
        self._sending = threading.Lock()
        self._folder = Path()
        self._place = ""  # what an error names if it has no line of its own
        self._search: Search | None = None
        self._began: float | None = None
        self._bytes_before = 0

    def serve(self) -> None:
        for duty in (self._listen, self._pulse):
            threading.Thread(target=duty, daemon=True).start()
        self._send(Reply())
        while True:
            request = self._inbox.get()
            # A watchdog: stuck in one long operation, this process could not notice that Wayscope has ended.
            faulthandler.dump_traceback_later(
                min(request.seconds, LONGEST_SECONDS) + SPARE_SECONDS, file=self._nowhere, exit=True
            )
            # Seed every call, so that a plug-in's random numbers do not depend on earlier calls.
            random.seed(request.seed)
            np.random.seed(random.getrandbits(32))  # noqa: NPY002
            self._search = None
            self._bytes_before = _peak_bytes()
            self._began = time.perf_counter()
            try:
                reply = self._reply(value=self._handle(request))
            except BaseException as error:
                frames = list(traceback.walk_tb(error.__traceback__))[::-1]
                reply = self._reply(frames, fault=self._described(error, frames), traceback=traceback_from(error))
            faulthandler.cancel_dump_traceback_later()
            self._search = self._began = None
            sys.stderr.flush()
            self._send(reply)

    def _handle(self, request: Request) -> object:
        if request.kind == LOAD:
            (plugin,) = request.arguments
            self._folder = Path(plugin.path).parent
            self._place = plugin.name
            return imported(plugin)
        function = next(one.function for one in REGISTERED if (one.kind, one.name) == request[:2])
        code = code_of(function)
        params = request.params or {}
        self._place = f"{Path(code.co_filename).name}, line {code.co_firstlineno}"
        if request.kind == HEURISTIC:
            return estimates_from(function(*request.arguments), request.arguments[0])
        if request.kind == ALGORITHM:
            self._search = Search(code, *request.arguments)
            self._began = time.perf_counter()
            route = function(self._search, **params)
            return None if route is None else route_from(route, "the route", self._search.map)
        world, agents, views = request.arguments
        routes = function(Job(world, agents, views, self._ask_route), **params)
        return None if routes is None else routes_from(routes, [agent[0] for agent in agents], world)

    def _ask_route(self, agent: int) -> list[Cell]:
        self._send(RouteWanted(agent))
        return [(x, y) for x, y in self._inbox.get()]

    def _reply(self, frames: Frames = (), **said: Any) -> Reply:
        seconds = time.perf_counter() - (self._began or time.perf_counter())
        search = self._search
        return Reply(**said, seconds=seconds, tally=tally_of(search, frames) if search else EventCounts())

    def _described(self, error: BaseException, frames: Frames) -> str:
        if isinstance(error, PluginError):
            return str(error)
        place = self._place_among(frames)
        words = str(error)
        if isinstance(error, SyntaxError) and error.filename and error.lineno:
            place = f"{Path(error.filename).name}, line {error.lineno}"
            words = error.msg
        kind = "" if isinstance(error, WayscopeError) else type(error).__name__
        message = ": ".join(filter(None, (place, kind, " ".join(words.split())[:LONGEST_MESSAGE])))
        return ". ".join(filter(None, (message, advice_on(error))))

    def _place_among(self, frames: Frames) -> str:
        """The file and line of the innermost frame that is in the plug-in's own code."""
        places = ((Path(frame.f_code.co_filename), line) for frame, line in frames)
        return next((f"{file.name}, line {line}" for file, line in places if file.parent == self._folder), self._place)

    def _listen(self) -> None:
        """Receive requests. When Wayscope ends the pipe closes, and this process then exits, even during a call."""
        try:
            for request in self._parent.requests():
                if isinstance(request, Request) and request.kind == STOP:
                    frame = sys._current_frames()[threading.main_thread().ident or 0]
                    frames = list(traceback.walk_stack(frame))
                    self._send(self._reply(frames, stopped=self._place_among(frames)))
                else:
                    self._inbox.put(request)
        finally:
            os._exit(1)

    def _pulse(self) -> None:
        while True:
            time.sleep(PULSE_SECONDS)
            if self._began:
                search = self._search
                self._send(Pulse(expanded_by(search) if search else 0, _peak_bytes() - self._bytes_before))

    def _send(self, message: object) -> None:
        with self._sending:
            self._parent.send(message)


def _peak_bytes() -> int:
    if sys.platform == "win32":
        return 0
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


if __name__ == "__main__":
    Guest().serve()
