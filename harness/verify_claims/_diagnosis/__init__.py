"""`adapter check`: tells the author of an adapter whether the adapter works."""
