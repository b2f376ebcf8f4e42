"""How well the assistant judges, routes and remembers."""
