"""Preloaded to build google-genai's schemas once. Otherwise each job would build them on first use."""

from google.genai import types

types.UserContent("warm")
