"""The one-line messages that are shown beneath the map, in place of the legend."""

from dataclasses import dataclass

from wayscope.base.prose import Prose


@dataclass
class Notice:
    sentence: Prose
    seconds: float | None = 4.0  # None: until it is dismissed, or the timeline plays
    icon: str = "info"


@dataclass
class Notices:
    """At most one notice is shown. A new one replaces it."""

    current: Notice | None = None

    def show(self, sentence: Prose, seconds: float | None = Notice.seconds, icon: str = Notice.icon) -> None:
        self.current = Notice(sentence, seconds, icon)

    def post(self, notice: Notice | None) -> None:
        """Show a notice that was made earlier, or none."""
        self.current = notice

    def clear(self) -> None:
        self.current = None

    def pass_time(self, elapsed: float, timeline_has_moved: bool) -> None:
        """Remove the notice when its time is up or, if it has no time limit, when the timeline leaves its start."""
        notice = self.current
        if notice is None:
            return
        if notice.seconds is None:
            has_expired = timeline_has_moved
        else:
            notice.seconds -= elapsed
            has_expired = notice.seconds <= 0
        if has_expired:
            self.clear()
