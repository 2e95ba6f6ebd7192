"""Times the pages in Chromium, behind Caddy, on a phone's line."""
