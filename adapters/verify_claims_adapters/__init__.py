"""The bundled framework and model adapters. This package is private, and targets load it by path."""
