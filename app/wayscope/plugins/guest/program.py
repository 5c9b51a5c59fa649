"""The program of a host: orders come on its standard input, and replies leave on its standard output."""

import builtins
import faulthandler
import os
import random
import sys
import threading
import time
import traceback
from collections.abc import Sequence
from pathlib import Path
from queue import SimpleQueue
from types import FrameType
from typing import Any

import numpy as np

from wayscope.base.child import Parent
from wayscope.base.errors import PluginError, WayscopeError
from wayscope.plugins.decorators import ALGORITHM, HEURISTIC, REGISTERED
from wayscope.plugins.guest.advice import advice_on, refuse_input
from wayscope.plugins.guest.estimating import estimates_from
from wayscope.plugins.guest.ground import route_from
from wayscope.plugins.guest.importing import code_of, imported
from wayscope.plugins.guest.planning import Job, routes_from
from wayscope.plugins.guest.searching import Search, expanded_by, tally_of
from wayscope.plugins.messages import LOAD, STOP, EventCounts, Pulse, Reply, Request, RouteWanted
from wayscope.world.grid import Cell

PULSE_SECONDS = 0.1
SPARE_SECONDS, LONGEST_SECONDS = 10, 1e6
LONGEST_MESSAGE = 300

Frames = Sequence[tuple[FrameType, int]]  # each with its line, innermost first


class Guest:
    def __init__(self) -> None:
        self._parent = Parent()
        self._nowhere = os.open(os.devnull, os.O_RDWR)
        sys.stdout, builtins.input = sys.stderr, refuse_input
        self._inbox, self._saying = SimpleQueue[Any](), threading.Lock()
        self._folder, self._place = Path(), ""  # the plug-in's, and where to lay a fault that has no line
        self._search: Search | None = None
        self._began: float | None = None
        self._bytes_before = 0

    def serve(self) -> None:
        for duty in (self._listen, self._pulse):
            threading.Thread(target=duty, daemon=True).start()
        self._say(Reply())
        while True:
            order = self._inbox.get()
            # Stuck inside one operation, such as a huge power, it could not notice that Wayscope is gone.
            faulthandler.dump_traceback_later(
                min(order.seconds, LONGEST_SECONDS) + SPARE_SECONDS, file=self._nowhere, exit=True
            )
            # Or a plug-in's luck would depend on the calls that this process happened to get before.
            random.seed(order.seed)
            np.random.seed(random.getrandbits(32))  # noqa: NPY002
            self._search, self._bytes_before, self._began = None, _peak_bytes(), time.perf_counter()
            try:
                reply = self._reply(value=self._obey(order))
            except BaseException as error:
                frames = list(traceback.walk_tb(error.__traceback__))[::-1]
                reply = self._reply(frames, fault=self._described(error, frames))
            faulthandler.cancel_dump_traceback_later()
            self._search = self._began = None
            sys.stderr.flush()
            self._say(reply)

    def _obey(self, order: Request) -> object:
        if order.kind == LOAD:
            (plugin,) = order.arguments
            self._folder, self._place = Path(plugin.path).parent, plugin.name
            return imported(plugin)
        function = next(one.function for one in REGISTERED if (one.kind, one.name) == order[:2])
        code, params = code_of(function), order.params or {}
        self._place = f"{Path(code.co_filename).name}, line {code.co_firstlineno}"
        if order.kind == HEURISTIC:
            return estimates_from(function(*order.arguments), order.arguments[0])
        if order.kind == ALGORITHM:
            self._search = Search(code, *order.arguments)
            self._began = time.perf_counter()
            route = function(self._search, **params)
            return None if route is None else route_from(route, "the route")
        world, agents, views = order.arguments
        routes = function(Job(world, agents, views, self._ask_route), **params)
        return None if routes is None else routes_from(routes, [agent[0] for agent in agents])

    def _ask_route(self, agent: int) -> list[Cell]:
        self._say(RouteWanted(agent))
        return [(x, y) for x, y in self._inbox.get()]

    def _reply(self, frames: Frames = (), **said: Any) -> Reply:
        seconds, search = time.perf_counter() - (self._began or time.perf_counter()), self._search
        return Reply(**said, seconds=seconds, tally=tally_of(search, frames) if search else EventCounts())

    def _described(self, error: BaseException, frames: Frames) -> str:
        if isinstance(error, PluginError):
            return str(error)
        place, words = self._place_among(frames), str(error)
        if isinstance(error, SyntaxError) and error.filename and error.lineno:
            place, words = f"{Path(error.filename).name}, line {error.lineno}", error.msg
        kind = "" if isinstance(error, WayscopeError) else type(error).__name__
        message = ": ".join(filter(None, (place, kind, " ".join(words.split())[:LONGEST_MESSAGE])))
        return ". ".join(filter(None, (message, advice_on(error))))

    def _place_among(self, frames: Frames) -> str:
        """The first of them that is in the plug-in's own code."""
        places = ((Path(frame.f_code.co_filename), line) for frame, line in frames)
        return next((f"{file.name}, line {line}" for file, line in places if file.parent == self._folder), self._place)

    def _listen(self) -> None:
        """The pipe closes however Wayscope ends, and then this process ends too, even in the middle of a call."""
        try:
            for order in self._parent.requests():
                if isinstance(order, Request) and order.kind == STOP:
                    frame = sys._current_frames()[threading.main_thread().ident or 0]
                    frames = list(traceback.walk_stack(frame))
                    self._say(self._reply(frames, stopped=self._place_among(frames)))
                else:
                    self._inbox.put(order)
        finally:
            os._exit(1)

    def _pulse(self) -> None:
        while True:
            time.sleep(PULSE_SECONDS)
            if self._began:
                search = self._search
                self._say(Pulse(expanded_by(search) if search else 0, _peak_bytes() - self._bytes_before))

    def _say(self, message: object) -> None:
        with self._saying:
            self._parent.send(message)


def _peak_bytes() -> int:
    if sys.platform == "win32":
        return 0
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


if __name__ == "__main__":
    Guest().serve()
