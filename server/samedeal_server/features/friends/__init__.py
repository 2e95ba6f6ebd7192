"""Finding, following and blocking players."""
