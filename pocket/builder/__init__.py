"""Writing the site from locked packages. This runs on the laptop."""
