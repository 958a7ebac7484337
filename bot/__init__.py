"""The Discord layer: interaction handlers, views, message delivery and scheduled jobs."""
