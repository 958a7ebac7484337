"""The repositories, one module per entity."""
