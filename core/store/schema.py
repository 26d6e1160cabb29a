"""The tables. A change here needs a migration; a test compares the two. Times are UTC."""

from datetime import UTC, datetime

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Date,
    DateTime,
    Float,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

metadata = MetaData()


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


models = Table(
    "models",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("tool", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("sha256", Text, nullable=False),
    Column("created_at", DateTime, nullable=False, default=now),
    Column("created_by", Text, nullable=False),
    # Set on a candidate from the case base until it is activated: why it waits.
    Column("waiting", Text),
    # Last, because SQLite reads through a large value to reach the columns after it.
    Column("archive", LargeBinary, nullable=False),
    # A 64-bit hash of each patient_id that it was fitted to, if those are known. Never exported.
    Column("learned_from", LargeBinary),
    UniqueConstraint("tool", "name", name="one_model_a_name"),
)

# A tool's last row names its active model.
activations = Table(
    "activations",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("tool", Text, nullable=False),
    # None for whichever model the release has as its default.
    Column("model", Text),
    # The activation that rolling this one back restores.
    Column("returns_to", Integer),
)

cases = Table(
    "cases",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("tool", Text, nullable=False),
    Column("patient_id", Text, nullable=False),
    Column("added_at", DateTime, nullable=False, default=now),
    Column("updated_at", DateTime, nullable=False, default=now, onupdate=now),
    # The next four summarise `rows`, so that a case base is counted without reading it.
    Column("started", Date),
    Column("months", Float, nullable=False),
    Column("event", Boolean, nullable=False),
    Column("ended", Boolean, nullable=False),
    # A record of texts for the patient, or one for each visit.
    Column("rows", JSON, nullable=False),
    # The last import that held this case. None if it is older than the record of imports.
    Column("import_id", Integer, index=True),
    UniqueConstraint("tool", "patient_id", name="one_case_a_patient"),
)

# Each file, request or form that added or changed a case.
imports = Table(
    "imports",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("tool", Text, nullable=False),
    Column("created_at", DateTime, nullable=False, default=now),
    Column("created_by", Text, nullable=False),
    Column("added", Integer, nullable=False),
    Column("updated", Integer, nullable=False),
)

# A stored case as it was before an import, so that the import can be undone.
earlier_cases = Table(
    "earlier_cases",
    metadata,
    Column("case_id", Integer, primary_key=True),
    Column("replaced_by", Integer, primary_key=True, index=True),
    Column("import_id", Integer, index=True),
    # The rest is empty where the import repeated the case without changing it.
    Column("updated_at", DateTime),
    Column("started", Date),
    Column("months", Float),
    Column("event", Boolean),
    Column("ended", Boolean),
    Column("rows", JSON),
)

settings = Table(
    "settings",
    metadata,
    Column("tool", Text, primary_key=True),
    Column("activates_itself", Boolean, nullable=False),
)

jobs = Table(
    "jobs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("tool", Text, nullable=False),
    Column("model", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("created_at", DateTime, nullable=False, default=now),
    Column("created_by", Text, nullable=False),
    Column("heard_at", DateTime, nullable=False, default=now),
    Column("message", Text, nullable=False, default=""),
    Column("fraction", Float, nullable=False, default=0.0),
    # The size of the case base, for a job that makes a candidate from it.
    Column("cases", Integer),
    Column("events", Integer),
)

tokens = Table(
    "tokens",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("role", Text, nullable=False),
    Column("sha256", Text, nullable=False),
    Column("created_at", DateTime, nullable=False, default=now),
    Column("created_by", Text, nullable=False),
    Column("expires_at", DateTime),
    Column("revoked_at", DateTime),
    UniqueConstraint("sha256", name="one_token_a_hash"),
)

audit = Table(
    "audit",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("at", DateTime, nullable=False, default=now),
    Column("who", Text, nullable=False),
    # Empty for what concerns the whole site.
    Column("tool", Text, nullable=False),
    Column("what", Text, nullable=False),
)
