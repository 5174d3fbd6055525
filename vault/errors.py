"""Errors that reach the person. A message is one line, names its cause, and never holds a value."""


class MemVeilError(Exception):
    """Something was refused, and nothing was released."""


class VaultError(MemVeilError):
    """The vault file cannot be used."""


class LockedError(VaultError):
    def __init__(self, message: str = "The vault is locked. Unlock it and try again.") -> None:
        super().__init__(message)


class WrongSecretError(LockedError):
    def __init__(self) -> None:
        super().__init__("Wrong passphrase or recovery key.")


class KeyringError(LockedError):
    """The system keyring is missing, locked, insecure or does not hold the key."""


class DamagedError(VaultError):
    """Stored bytes fail their authentication."""
