"""Times every feature through each interface: `make bench ARGS=survey`."""
