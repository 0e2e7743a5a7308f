"""One folder a lesson. docs/lessons.md says what a folder holds, and builds a new one."""
