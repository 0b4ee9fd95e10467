"""Read the numbers, dates, times and units in a text, in its own language's formats."""
