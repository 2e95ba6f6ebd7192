"""HTTP connections: how many there may be, their deadlines, and large downloads."""
