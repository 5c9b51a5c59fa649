"""Checks that `import pygame` gives pygame-ce: the old `pygame` installs over it under the same name."""

import sys

from wayscope.base.errors import WayscopeError


def require_pygame_ce() -> None:
    pip = f'"{sys.executable}" -m pip' if " " in sys.executable else f"{sys.executable} -m pip"
    command = f"{pip} uninstall -y pygame pygame-ce && {pip} install pygame-ce"
    try:
        import pygame
    except ImportError:
        raise WayscopeError(f"drawing needs pygame-ce, which is missing or broken. Run: {command}") from None
    if not getattr(pygame, "IS_CE", False):
        raise WayscopeError(f"the old pygame is in the way of pygame-ce. Run: {command}")
