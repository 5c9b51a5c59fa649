"""The processes in which plug-ins run. One is kept between calls, and killed when a call has to be ended."""

import atexit
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue

from wayscope.base.child import Child
from wayscope.base.compiled.clock import work_clock
from wayscope.base.errors import PluginError
from wayscope.plugins.messages import LOAD, STOP, Plugin, Pulse, Reply, Request, RouteWanted
from wayscope.search.driver import Budget, interruption, over_memory

PROGRAM = "wayscope.plugins.guest.program"
POLL_SECONDS = 0.02
LOADING_SECONDS = 10.0
LAST_WORDS_SECONDS = 1.0

_hosts: set["Host"] = set()
_idle: list["Host"] = []
_lock = threading.Lock()


class Host:
    def __init__(self, plugin: Plugin) -> None:
        """Wait until it has loaded the plug-in, which `self.plugin` then describes."""
        self.plugin, self._inbox = plugin, SimpleQueue[object]()
        try:
            self._child = Child(PROGRAM, stderr=None)
        except OSError as error:
            raise PluginError(f"cannot start a process for {plugin.name}: {error.strerror}") from None
        _hosts.add(self)
        threading.Thread(target=self._listen, daemon=True).start()
        try:
            self._inbox.get()  # Python's own start is no part of the time allowed
            reply = self.call(Request(LOAD, arguments=(plugin,)), Budget(LOADING_SECONDS), plugin.name)
            if reply.stopped:
                raise PluginError(f"{plugin.name} did not finish loading: {reply.stopped}")
            if reply.fault:
                raise PluginError(reply.fault, reply.traceback)
        except BaseException:
            self.close()
            raise
        self.plugin = reply.value

    def call(
        self, order: Request, budget: Budget, place: str, route_of: Callable[[int], object] | None = None
    ) -> Reply:
        """`place` is named if no line is known. `route_of` answers a planner that asks for an agent's own route."""
        self._send(order._replace(seconds=budget.seconds))
        began, taken = work_clock(), 0
        while True:
            message = self._next(POLL_SECONDS)
            if isinstance(message, Reply):
                return message
            if isinstance(message, EOFError):
                self.close()
                return Reply(fault=f"{place}: its process ended, with status {self._child.process.returncode}")
            if isinstance(message, RouteWanted) and route_of:
                self._send(route_of(message.agent))
            if isinstance(message, Pulse):
                taken = message.bytes_taken
                if budget.on_progress:
                    budget.on_progress(message.expanded)
            if reason := over_memory(taken, budget) or interruption(budget, began):
                last = self._last_words() or Reply(seconds=work_clock() - began)
                self.close()
                stopped = f"{reason} at {last.stopped or place}"
                return last._replace(value=None, fault="", stopped=stopped, stop_reason=reason.stop_reason)

    def close(self) -> None:
        _hosts.discard(self)
        self._child.kill()

    @property
    def is_alive(self) -> bool:
        return self._child.process.poll() is None

    def _last_words(self) -> Reply | None:
        """Where it is, and what it has recorded. One that is stuck inside a single operation cannot say."""
        self._send(Request(STOP))
        deadline = work_clock() + LAST_WORDS_SECONDS
        while work_clock() < deadline:
            if isinstance(message := self._next(POLL_SECONDS), Reply):
                return message
        return None

    def _next(self, seconds: float) -> object:
        try:
            return self._inbox.get(timeout=seconds)
        except Empty:
            return None

    def _send(self, message: object) -> None:
        with suppress(ChildProcessError):  # it has died, which `_listen` reports
            self._child.send(message)

    def _listen(self) -> None:
        with suppress(ChildProcessError):
            while True:
                self._inbox.put(self._child.receive())
        for _ in range(2):  # one may be taken for its greeting
            self._inbox.put(EOFError())


@contextmanager
def host_for(plugin: Plugin) -> Iterator[Host]:
    """One that is idle, or else a new one: several threads may search at once."""
    with _lock:
        host = next((one for one in _idle if one.plugin == plugin and one.is_alive), None)
        if host:
            _idle.remove(host)
    host = host or Host(plugin)
    try:
        yield host
    except BaseException:  # it may be in the middle of a call
        host.close()
        raise
    if host.is_alive:
        with _lock:
            _idle.append(host)


def dismiss_hosts(path: str, but: Plugin | None = None) -> None:
    """Close the idle hosts of a file, apart from those of one version."""
    with _lock:
        for host in [one for one in _idle if one.plugin.path == path and one.plugin != but]:
            _idle.remove(host)
            host.close()


@atexit.register
def _close_all() -> None:
    for host in list(_hosts):
        host.close()
