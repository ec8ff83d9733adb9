"""Training and exporting the two networks. Needs the `train` extra."""

import os

from cheney.models.foreign import ULTRALYTICS_SETTINGS

os.environ.update(ULTRALYTICS_SETTINGS)
