"""The parts of a network's diagram."""
