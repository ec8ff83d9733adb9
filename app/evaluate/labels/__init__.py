"""Reading labels in the forms that people keep them: one file for each form."""

from cheney.evaluate.labels.folders import Labelled, NoLabelsError, find_labelled
from cheney.evaluate.labels.label import Label

__all__ = ["Label", "Labelled", "NoLabelsError", "find_labelled"]
