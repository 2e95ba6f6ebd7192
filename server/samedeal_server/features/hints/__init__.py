"""The solver's help: hints in practice, and the analysis of a lost game."""
