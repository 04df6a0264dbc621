"""Safety properties of runs with faults, races and restarts, with sweeps, mitigations and reproducers."""
