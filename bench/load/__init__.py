"""Load on loopback, from a process of its own. `docs/performance.md` has the method."""
