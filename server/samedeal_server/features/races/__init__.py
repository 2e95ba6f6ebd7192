"""Creating a race, looking at it, and playing it on a websocket."""
