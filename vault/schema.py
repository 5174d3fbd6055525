"""Format versions: build a new file, upgrade an older one, refuse a newer one."""

from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection

from memveil.vault.carving import PAGE
from memveil.vault.database import Database, explain, fetch
from memveil.vault.errors import VaultError
from memveil.vault.files import write_private

FORMAT = 1
MIGRATIONS = Path(__file__).parent / "migrations"


def migrate(connection: Connection) -> None:
    from alembic import command  # slow, and most starts need no migration
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, str(FORMAT))


def blank() -> bytes:
    """The bytes of a file with empty tables."""
    with closing(Database(Path("in memory"), b"")) as database:
        with database.transaction(write=True) as connection:
            connection.exec_driver_sql(f"PRAGMA page_size={PAGE}")
            migrate(connection)
        return database.image()


def accept(version: object, path: Path) -> int:
    """The format version as a number, if this MemVeil can read it."""
    if not isinstance(version, str) or not version.isdecimal() or not int(version):
        raise explain(None, path)
    if int(version) > FORMAT:
        raise VaultError(f"{path} was written by a newer MemVeil. Upgrade MemVeil to open it.")
    return int(version)


def _version(database: Database) -> int:
    with database.transaction(write=False) as connection:
        [(version,)] = fetch(connection, "SELECT (SELECT version_num FROM alembic_version)")
    return accept(version, database.path)


def bring_up_to_date(database: Database) -> None:
    if _version(database) == FORMAT:
        return
    with database.transaction(write=True) as connection:
        version = _version(database)  # another process may have been first
        if version < FORMAT:
            write_private(database.path.with_name(f"{database.path.name}.format-{version}.copy"), database.image())
            migrate(connection)
