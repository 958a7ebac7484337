"""The schema, migrations, repositories and row mapping. Business rules belong in `domain` and `services`."""
