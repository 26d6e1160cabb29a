"""The tables of release 0.1.0. Nothing upgrades to them: a new database is made from the schema."""

revision = "0001"
down_revision = None
