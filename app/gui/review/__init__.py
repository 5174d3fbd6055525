"""Reviewing a text: its state, its session and its view."""
