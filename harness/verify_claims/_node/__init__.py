"""Support for Node targets: installs them with npm, and generates JavaScript programs and reproducers."""
