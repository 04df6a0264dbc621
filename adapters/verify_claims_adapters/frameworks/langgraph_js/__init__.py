"""The adapter for LangGraph.js."""
