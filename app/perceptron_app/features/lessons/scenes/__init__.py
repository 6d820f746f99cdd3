"""Reading a lesson, its facts and faults, and its presses. Nothing here draws."""
