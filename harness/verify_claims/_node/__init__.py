"""Node targets: npm installs them, and their programs and reproducers are JavaScript."""
