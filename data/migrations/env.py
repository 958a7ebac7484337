"""The Alembic environment script, which applies the migrations."""

from alembic import context

from data.schema import VERSION_TABLE_NAME

context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE_NAME)
context.run_migrations()
