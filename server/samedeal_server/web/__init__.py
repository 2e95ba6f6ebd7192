"""HTTP routes and websockets, sign-in and limits."""
