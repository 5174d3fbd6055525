"""Format versions: build a new file, upgrade an older one, refuse a newer one."""

from pathlib import Path

from sqlalchemy import Connection

from memveil.vault.database import Database
from memveil.vault.errors import DamagedError, VaultError
from memveil.vault.files import write_private

FORMAT = 1
MIGRATIONS = Path(__file__).parent / "migrations"


def migrate(connection: Connection) -> None:
    from alembic import command  # slow, and most starts need no migration
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, str(FORMAT))


def _version(database: Database) -> int:
    with database.transaction(write=False) as connection:
        version = str(connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar())
    if not version.isdecimal() or not int(version):
        raise DamagedError(f"{database.path} is damaged: it has no format version.")
    if int(version) > FORMAT:
        raise VaultError(f"{database.path} was written by a newer MemVeil. Upgrade MemVeil to open it.")
    return int(version)


def bring_up_to_date(database: Database) -> None:
    if _version(database) == FORMAT:
        return
    with database.transaction(write=True) as connection:
        version = _version(database)  # another process may have been first
        if version < FORMAT:
            copy = database.path.with_name(f"{database.path.name}.format-{version}.copy")
            write_private(copy, connection.connection.serialize())
            migrate(connection)
