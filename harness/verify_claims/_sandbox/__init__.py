"""The limits that the operating system puts on the code that a check runs."""
