"""The cards of lessons whose inputs are images."""
