"""The pool of deals that the solver has proved winnable."""
