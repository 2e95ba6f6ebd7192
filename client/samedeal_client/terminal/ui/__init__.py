"""The interactive loops, which read keys or lines and show the views."""
