"""The browser client. The wheel carries this folder as `samedeal_server.static`."""
