"""Claims about numbers and programs: taking the measurements, and judging them."""
