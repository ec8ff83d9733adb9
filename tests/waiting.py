"""Waiting on a condition, so that tests pass on a machine of any speed."""

import time


def wait_for(condition, timeout=60):
    """The first truthy value that `condition` gives."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still false after {timeout} s: {condition}"
        time.sleep(0.02)
    return value
