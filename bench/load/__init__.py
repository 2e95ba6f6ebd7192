"""Load on loopback, from a process of its own. `docs/development/performance.md` has the method."""
