"""`index.html`: one file that works offline. The tables are in its markup; a script opens each cell."""
