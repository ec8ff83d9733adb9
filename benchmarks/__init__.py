"""The measurements behind every figure in the manual. Run each with `python -m`."""
