"""The command line, settings, logging, monitoring, the demo and the application's wiring."""

# Not package metadata: hosting panels run app.py without installing the package. pyproject.toml reads this.
__version__ = "5.0.0"
