"""Cards, tables and a performance that the project draws with its own code."""
