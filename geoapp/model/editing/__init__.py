"""The parts of a network that a user can name, select and edit."""
