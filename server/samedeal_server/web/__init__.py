"""The aiohttp application: typed routes, callers, errors, pages and websockets."""
