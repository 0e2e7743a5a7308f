"""The browser edition: static files in which Pyodide runs the same pages as the server does."""
