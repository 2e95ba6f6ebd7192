"""The site's health, as a moderator sees it."""
