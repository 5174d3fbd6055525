"""The encrypted store. Only this package touches SQL or key material."""
