"""Entry point for hosting panels that install requirements.txt and run one file without arguments."""

import sys

from runtime.__main__ import main

MIN_PYTHON_VERSION = (3, 14)

if __name__ == "__main__":
    # A panel never installs the package, so pip doesn't check requires-python there.
    if sys.version_info[:2] < MIN_PYTHON_VERSION:
        sys.exit("This release needs Python 3.14 or later. See Upgrades in docs/hosting.md.")
    main(["run"])
