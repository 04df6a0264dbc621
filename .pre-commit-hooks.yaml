- id: verify-claims-docs
  name: verify-claims docs
  description: Checks the Python in the docs against the installed package, without running it.
  language: python
  # A hidden folder, which neither a build nor a search for pages takes for part of the project.
  entry: verify-claims docs --out=.verify-claims
  args: [README.md, docs, --target=.]
  # A commit that touches no page can still break one, so every commit checks all the pages.
  # The command itself reuses the result of each page that cannot have changed.
  pass_filenames: false
  always_run: true
