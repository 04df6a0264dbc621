"""What `init` writes: a first claim file, and a workflow for GitHub Actions."""
