"""The built-in Snake bots. Start reading at bot_selection.py.

Every search is a coroutine that yields None at regular intervals, so that the scheduler can suspend it.
"""
