"""A position on a timeline, which plays, pauses and steps."""

import math
from collections.abc import Callable
from dataclasses import dataclass

INSTANT = math.inf
LONGEST_FRAME_SECONDS = 0.1  # after a stall, play goes on from where it was
GLIDE_SPEED = 6.0
LONGEST_PLAY_SECONDS = 45


@dataclass
class Playhead:
    unit: str
    speeds: tuple[float, ...]  # in units a second
    speed: float
    glides: bool = False  # whether positions between whole numbers can be shown
    position: float = 0.0
    end: float = 0.0
    playing: bool = False
    on_played: Callable[[float], None] | None = None  # called with the position before each advance, and may pause
    _glide_to: float | None = None
    _held_at: int | None = None
    _pending_steps: float = 0.0  # steps asked for while there was nothing yet to step through

    @property
    def at_end(self) -> bool:
        return self.position >= self.end

    @property
    def moving(self) -> bool:
        return self.playing or self._glide_to is not None

    @property
    def replan_from(self) -> int:
        """The whole position from which a new route takes over: the next one, or the start once all is played."""
        if self.at_end:
            return 0
        return self._held_at if self.playing and self._held_at is not None else math.ceil(self.position)

    def hold(self, waiting: bool) -> None:
        """Keep play from passing `replan_from` while it is `waiting` for a new route. Call this in each frame."""
        if waiting and self.playing:
            self._held_at = self.replan_from
            self.position = min(self.position, self._held_at)
        else:
            self._held_at = None

    def advance(self, seconds: float) -> None:
        seconds = min(seconds, LONGEST_FRAME_SECONDS)
        if self.playing:
            before = self.position
            self.position = self.end if self.speed == INSTANT else min(self.position + seconds * self.speed, self.end)
            self.playing = not self.at_end
            if self.on_played:
                self.on_played(before)
        elif self._glide_to is not None:
            left = self._glide_to - self.position
            reach = seconds * GLIDE_SPEED * max(1, abs(left))
            self.position += math.copysign(reach, left)
            if abs(left) <= reach:
                self.seek(self._glide_to)

    def toggle(self) -> None:
        if self.playing:
            self.playing = False
            self._glide_to = min(math.ceil(self.position), self.end) if self.glides else None
            self.position = self.position if self.glides else math.floor(self.position)
        else:
            self.seek(0 if self.at_end else self.position)
            self.playing = True

    def step(self, direction: int) -> None:
        here = self.position if self._glide_to is None else self._glide_to
        target = min(max(math.floor(here) + 1 if direction > 0 else math.ceil(here) - 1, 0), self.end)
        if self.glides:
            self.playing = False
            self._glide_to = target
        else:
            self.seek(target)

    def step_when_ready(self, steps: float) -> None:
        """Remember steps to take as soon as there is a result to step through."""
        self._pending_steps = max(self._pending_steps + steps, 0)
        self.playing = False

    def seek(self, position: float) -> None:
        self._pending_steps = 0
        self.position = min(max(position, 0), self.end)
        self.playing = False
        self._glide_to = None

    def set_end(self, end: float, keep_finished: bool = True) -> None:
        finished = keep_finished and self.end > 0 and self.at_end
        self.end = end
        self.position = end if finished else min(self.position, end)
        self._glide_to = None
        if end and self._pending_steps:
            self.position = min(self._pending_steps, end)
            self._pending_steps = 0

    def choose_speed(self, length: float, usual: float) -> None:
        """Use the usual speed, or a faster one if playing `length` would take too long."""
        fast_enough = [
            speed for speed in (usual, *self.speeds) if speed >= usual and length / speed <= LONGEST_PLAY_SECONDS
        ]
        self.speed = min(fast_enough, default=self.speeds[-1])

    def change_speed(self, direction: int) -> None:
        faster, slower = [s for s in self.speeds if s > self.speed], [s for s in self.speeds if s < self.speed]
        self.speed = (faster or [self.speed])[0] if direction > 0 else (slower or [self.speed])[-1]

    def speed_label(self, speed: float) -> str:
        return "Instant" if speed == INSTANT else f"{speed:,g} {self.unit}{'' if speed == 1 else 's'}/s"
