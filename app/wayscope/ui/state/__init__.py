"""What the window remembers from frame to frame. None of it draws."""
