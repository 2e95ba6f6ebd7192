"""Watch keys, and the socket of a stream's overlay."""
