"""Refuses new names that pass for the site or its staff, are offensive, or were taken away."""
