"""Preloaded. google-genai builds a model's schema on first use, which each job would do again."""

from google.genai import types

types.UserContent("warm")
