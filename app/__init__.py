"""A camera assistant for card magicians."""
