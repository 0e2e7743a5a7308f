"""Where a page runs: a server, a notebook or Panel app, a snapshot, and the browser edition."""
