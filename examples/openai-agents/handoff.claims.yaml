# Refuted: from 0.6.0 on, the agent that takes over gets a summary in place of the user's message.
targets:
  old: {install: openai-agents==0.5.1, as-of: 2025-11-20}
  new: {install: openai-agents==0.6.0, as-of: 2025-11-20}
claims:
  - id: handoff
    equivalent:
      call: app.py:serve
      input: {question: "Is my bill paid?"}
