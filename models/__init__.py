"""The shipped weights, their manifest, and running them."""
