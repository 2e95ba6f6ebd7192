"""The watch keys of stream overlays."""
