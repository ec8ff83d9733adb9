"""A static site that runs the pipeline in a phone's browser, and its builder. Not shipped."""
