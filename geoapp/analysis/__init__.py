"""Why a network learned or failed: verdicts, names, diagnoses, many seeds, and code to take."""
