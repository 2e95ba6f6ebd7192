"""Prepares the browser client: its bundles, its other files, and the data sent with a page."""
