"""Reading and writing the TOML files of exercises and tours."""
