"""Training and exporting the two networks. Needs the `train` extra."""

import os

# Ultralytics reads these on import: no analytics, no installing, no unsafe pickles.
os.environ.update(YOLO_OFFLINE="1", YOLO_AUTOINSTALL="false", ULTRALYTICS_SAFE_LOAD="1")
