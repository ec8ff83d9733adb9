"""From frames to a settled table: sources, locating, reading, assembling, settling."""
