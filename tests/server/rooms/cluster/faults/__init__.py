"""The fault harness: bots race on a real cluster while it is broken, and the history is checked."""
