"""The solver's verdicts on finished games."""
