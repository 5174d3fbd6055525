"""Differentially private memory."""
