"""The parts of the lab that serve only a table of the user's own."""
