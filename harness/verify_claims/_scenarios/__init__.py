"""What is done with a graph, as plain data: steps, faults, and how the processes are set up."""
