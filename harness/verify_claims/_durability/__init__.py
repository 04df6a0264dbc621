"""Steps that each have a process: effects, faults, races, and the properties judged on them."""
