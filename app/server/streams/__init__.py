"""Restoring streamed replies: one module for each protocol."""
