"""The settings screen, one file for each tab."""
