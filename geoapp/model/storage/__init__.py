"""How work is written down and read again: saved runs, links, kept work and their versions."""
