"""Keyboard, gamepad and pointer input."""
