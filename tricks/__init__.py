"""Cards, conventions and the tricks. No input or output happens here."""
