"""The pictures of a model. `main` chooses among those that can be its main one."""
