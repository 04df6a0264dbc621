"""What runs inside a target. Private; imports the standard library only, and runs on Python 3.10+."""
