"""Reading the user's input files, and writing output files."""
