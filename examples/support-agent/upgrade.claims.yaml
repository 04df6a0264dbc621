title: The support agent across an upgrade
targets:
  old: {install: langgraph==1.0.5, as-of: 2025-12-20}
  new: langgraph==1.3.6
claims:
  - id: conversation
    says: Five turns go the same way
    equivalent: {graph: agent, project: ., input: turns.json}
