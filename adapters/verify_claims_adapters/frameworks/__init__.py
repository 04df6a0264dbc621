"""One folder per framework: manifest, template and driver."""
