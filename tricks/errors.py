"""The root of every error that is the user's to mend."""


class CheneyError(Exception):
    """Bad input. The message is one line that names the cause and the remedy."""
