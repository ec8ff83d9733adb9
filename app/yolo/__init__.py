"""Making a YOLO data set from the user's pictures, and training a detector on it."""
