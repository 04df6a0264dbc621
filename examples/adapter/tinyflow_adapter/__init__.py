"""The adapter for Tinyflow. This file only makes the folder a package, for the entry point."""
