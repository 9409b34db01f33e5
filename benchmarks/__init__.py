"""Times envelopegen beside its peers. Timings are never tests."""
