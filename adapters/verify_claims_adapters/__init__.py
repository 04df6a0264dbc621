"""The bundled framework and model adapters. Private: they are loaded inside targets, by file location."""
