"""Imports, and what undoing one needs. A candidate's job no longer says whether it waits."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("cases", sa.Column("import_id", sa.Integer))
    op.create_index("ix_cases_import_id", "cases", ["import_id"])
    op.create_table(
        "imports",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("tool", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("created_by", sa.Text, nullable=False),
        sa.Column("added", sa.Integer, nullable=False),
        sa.Column("updated", sa.Integer, nullable=False),
    )
    op.create_table(
        "earlier_cases",
        sa.Column("case_id", sa.Integer, primary_key=True),
        sa.Column("replaced_by", sa.Integer, primary_key=True, index=True),
        sa.Column("import_id", sa.Integer, index=True),
        sa.Column("updated_at", sa.DateTime),
        sa.Column("started", sa.Date),
        sa.Column("months", sa.Float),
        sa.Column("event", sa.Boolean),
        sa.Column("ended", sa.Boolean),
        sa.Column("rows", sa.JSON),
    )
    for state in ("waits for approval", "is now active"):
        op.execute(
            f"UPDATE jobs SET message = replace(message, model || ' {state}. ', '') "
            "WHERE cases IS NOT NULL"
        )
