"""Lets moderators block and allow words in names. `players` applies the list."""
