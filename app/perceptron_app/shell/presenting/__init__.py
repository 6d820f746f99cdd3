"""What presenting adds to the stage: the pointer and pen, the bar, the screens and the speaker's notes."""
