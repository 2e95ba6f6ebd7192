"""Websockets: the handshake, the frames and the limits on them."""
