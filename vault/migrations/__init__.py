"""Alembic migrations, numbered by format version."""
