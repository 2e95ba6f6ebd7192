"""Reading a pasted layout, and asking the solver about it."""
