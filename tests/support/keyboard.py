"""Presses real keys under a real X keyboard layout, and prints as JSON the chord and the text of each.

Run as `keyboard.py LAYOUT VARIANT KEY...` with DISPLAY set. A key is in xdotool's words, such as 37+39.
"""

import json
import os
import subprocess
import sys

import pygame

from wayscope.ui.input import InputQueue

PATIENCE_MS = 120_000  # only so that a hang ends
F12 = "96"


def press(key):
    subprocess.run(["xdotool", "key", key, F12], check=True)
    events = []
    while (event := pygame.event.wait(PATIENCE_MS)).type != pygame.KEYUP or event.key != pygame.K_F12:
        assert event.type != pygame.NOEVENT, f"{key} never arrived"
        events.append(event)
    queue = InputQueue()
    frames = [queue.next(events, 0, 1)]
    while queue.waiting:
        frames.append(queue.next([], 0, 1))
    return "".join(frame.chord for frame in frames), "".join(frame.text for frame in frames)


def main(layout, variant, *keys):
    subprocess.run(["xdotool", "key", F12], check=True)  # the server takes up xdotool's keyboard at its first key
    subprocess.run(["setxkbmap", "-layout", layout, "-variant", variant], check=True)
    pygame.display.init()
    window = pygame.Window("Keyboard", (200, 200))
    window.get_surface()
    window.flip()
    pygame.key.start_text_input()
    search = ["xdotool", "search", "--sync", "--onlyvisible", "--limit", "1", "--pid", str(os.getpid())]
    subprocess.run(["xdotool", "windowfocus", "--sync", subprocess.check_output(search).strip()], check=True)
    print(json.dumps([press(key) for key in keys]))


if __name__ == "__main__":
    main(*sys.argv[1:])
