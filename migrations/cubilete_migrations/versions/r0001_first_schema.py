"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "channels",
        sa.Column("id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("parent_id", sa.BigInteger()),
        sa.Column("guild_id", sa.BigInteger()),
        sa.Column("last_roll", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("last_contest", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("last_request", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("last_turn", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_channels"),
    )
    op.create_index("ix_channels_guild_id", "channels", ["guild_id"])
    op.create_index("ix_channels_parent_id", "channels", ["parent_id"])
    op.create_table(
        "guilds",
        sa.Column("id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("left_at", sa.DateTime()),
        sa.PrimaryKeyConstraint("id", name="pk_guilds"),
    )
    op.create_table(
        "handled",
        sa.Column("id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("time", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_handled"),
    )
    op.create_table(
        "synced",
        sa.Column("application_id", sa.BigInteger(), nullable=False),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("application_id", "guild_id", name="pk_synced"),
    )
    op.create_table(
        "tables",
        sa.Column("id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("guild_id", sa.BigInteger()),
        sa.Column("system", sa.Text()),
        sa.Column("language", sa.Text()),
        sa.Column("tiebreak", sa.String(20), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_tables"),
    )
    op.create_index("ix_tables_guild_id", "tables", ["guild_id"])
    op.create_table(
        "contests",
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("time", sa.DateTime(), nullable=False),
        sa.Column("system", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("visibility", sa.String(20), nullable=False),
        sa.Column("gm_sees", sa.Boolean(), nullable=False),
        sa.Column("opener_id", sa.BigInteger()),
        sa.Column("state", sa.String(20), nullable=False),
        sa.Column("message_id", sa.BigInteger()),
        sa.Column("sides", sa.Text(), nullable=False),
        sa.Column("tiebreak", sa.String(20), nullable=False),
        sa.Column("combat", sa.Boolean(), nullable=False),
        sa.Column("challenge", sa.Boolean(), nullable=False),
        sa.Column("first_roll", sa.Integer()),
        sa.Column("second_roll", sa.Integer()),
        sa.Column("verdict", sa.Text()),
        sa.Column("rematch", sa.Integer()),
        sa.ForeignKeyConstraint(
            ["channel_id"], ["channels.id"], name="fk_contests_channel_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("channel_id", "number", name="pk_contests"),
    )
    op.create_index("ix_contests_channel_id_first_roll", "contests", ["channel_id", "first_roll"])
    op.create_index("ix_contests_channel_id_second_roll", "contests", ["channel_id", "second_roll"])
    op.create_index("ix_contests_channel_id_state", "contests", ["channel_id", "state"])
    op.create_table(
        "drafts",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        sa.Column("time", sa.DateTime(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("content", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["channel_id"], ["channels.id"], name="fk_drafts_channel_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_drafts"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "gms",
        sa.Column("table_id", sa.BigInteger(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        sa.Column("user_name", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["table_id"], ["tables.id"], name="fk_gms_table_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("table_id", "user_id", name="pk_gms"),
    )
    op.create_table(
        "requests",
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("time", sa.DateTime(), nullable=False),
        sa.Column("system", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("visibility", sa.String(20), nullable=False),
        sa.Column("gm_sees", sa.Boolean(), nullable=False),
        sa.Column("opener_id", sa.BigInteger()),
        sa.Column("state", sa.String(20), nullable=False),
        sa.Column("message_id", sa.BigInteger()),
        sa.Column("asked", sa.Text(), nullable=False),
        sa.Column("difficulty", sa.Text()),
        sa.Column("modifier", sa.Text()),
        sa.Column("seats", sa.Text(), nullable=False),
        sa.Column("open_to_all", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["channel_id"], ["channels.id"], name="fk_requests_channel_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("channel_id", "number", name="pk_requests"),
    )
    op.create_index("ix_requests_channel_id_state", "requests", ["channel_id", "state"])
    op.create_table(
        "rolls",
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("time", sa.DateTime(), nullable=False),
        sa.Column("system", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("visibility", sa.String(20), nullable=False),
        sa.Column("gm_sees", sa.Boolean(), nullable=False),
        sa.Column("user_id", sa.BigInteger()),
        sa.Column("user_name", sa.Text(), nullable=False),
        sa.Column("character", sa.Text()),
        sa.Column("by_gm", sa.Boolean(), nullable=False),
        sa.Column("attempt", sa.Text(), nullable=False),
        sa.Column("masked", sa.Boolean(), nullable=False),
        sa.Column("faces", sa.Text(), nullable=False),
        sa.Column("total", sa.BigInteger()),
        sa.Column("outcome", sa.String(20)),
        sa.Column("chance", sa.Double()),
        sa.Column("working", sa.Text(), nullable=False),
        sa.Column("revealed_from", sa.String(20)),
        sa.Column("rival_id", sa.BigInteger()),
        sa.Column("request", sa.Integer()),
        sa.Column("recipe", sa.Text()),
        sa.Column("repeat_of", sa.Integer()),
        sa.Column("repeated_at", sa.DateTime()),
        sa.Column("adjustments", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["channel_id"], ["channels.id"], name="fk_rolls_channel_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("channel_id", "number", name="pk_rolls"),
        sqlite_with_rowid=False,
    )
    op.create_index(
        "ix_rolls_by_player",
        "rolls",
        ["user_id", "channel_id", "number", "visibility", "gm_sees", "rival_id"],
    )
    op.create_index(
        "ix_rolls_luck",
        "rolls",
        [
            "user_id",
            "channel_id",
            "system",
            "faces",
            "outcome",
            "masked",
            "chance",
            "visibility",
            "gm_sees",
            "rival_id",
        ],
        sqlite_where=sa.text("system <> 'dice'"),
        postgresql_where=sa.text("system <> 'dice'"),
    )
    op.create_table(
        "sheets",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("table_id", sa.BigInteger(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("owner_id", sa.BigInteger()),
        sa.Column("owner_name", sa.Text(), nullable=False),
        sa.Column("active", sa.Boolean(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("traits", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["table_id"], ["tables.id"], name="fk_sheets_table_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_sheets"),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "ix_sheets_listing", "sheets", ["table_id", "owner_id", "active", "name", "owner_name"]
    )
    op.create_table(
        "turn_orders",
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("by", sa.Text(), nullable=False),
        sa.Column("tie", sa.Text(), nullable=False),
        sa.Column("turns", sa.Text(), nullable=False),
        sa.Column("current", sa.Integer(), nullable=False),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("step", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["channel_id"], ["channels.id"], name="fk_turn_orders_channel_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("channel_id", name="pk_turn_orders"),
    )
    op.create_table(
        "counters",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("sheet_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.Integer(), nullable=False),
        sa.Column("maximum", sa.Text()),
        sa.Column("hidden", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["sheet_id"], ["sheets.id"], name="fk_counters_sheet_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_counters"),
        sa.UniqueConstraint("sheet_id", "name", "hidden", name="uq_counters_sheet_id_name_hidden"),
        sqlite_autoincrement=True,
    )
