"""The fronts: the window, the endpoint and the command line."""
