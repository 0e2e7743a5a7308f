"""Finding the hand-ins in a course platform's download, and who sent each."""
