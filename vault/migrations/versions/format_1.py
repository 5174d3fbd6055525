"""Format 1."""

from alembic import op
from sqlalchemy import Boolean, Column, Integer, LargeBinary, String, UniqueConstraint

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "header",
        Column("id", Integer, primary_key=True),
        Column("data_key", LargeBinary, nullable=False),
    )
    op.create_table(
        "slot",
        Column("kind", String, primary_key=True),
        Column("salt", LargeBinary, nullable=False),
        Column("wrapped", LargeBinary, nullable=False),
    )
    op.create_table(
        "counter",
        Column("folded", String, primary_key=True),
        Column("name", String, nullable=False),
        Column("last", Integer, nullable=False),
        Column("tag", LargeBinary, nullable=False),
    )
    op.create_table(
        "entry",
        Column("id", Integer, primary_key=True),
        Column("placeholder", String, nullable=False),
        Column("generic", Boolean, nullable=False),
        Column("type", String, nullable=False),
        Column("level", String, nullable=False),
        Column("scope", LargeBinary, nullable=False),
        Column("lookup", LargeBinary, nullable=False),
        Column("sealed", LargeBinary, nullable=False),
        Column("verdict", String, nullable=False),
        Column("created", Integer, nullable=False),
        Column("last_used", Integer, nullable=False),
        Column("uses", Integer, nullable=False),
        UniqueConstraint("placeholder", name="entry_placeholder"),
        UniqueConstraint("lookup", "generic", name="entry_lookup"),
        sqlite_autoincrement=True,
    )
    op.create_index("entry_scope", "entry", ["scope"])
    op.create_table(
        "record",
        Column("id", Integer, primary_key=True),
        Column("kind", String, nullable=False),
        Column("owner", LargeBinary, nullable=False),
        Column("lookup", LargeBinary, nullable=False),
        Column("sealed", LargeBinary, nullable=False),
        UniqueConstraint("lookup", name="record_lookup"),
        sqlite_autoincrement=True,
    )
    op.create_index("record_shelf", "record", ["kind", "owner"])
