"""Training data: composed scenes, index crops, and model-labelled real photos."""
