"""A lesson and what it is made of: settings, runs, history, links and files."""
