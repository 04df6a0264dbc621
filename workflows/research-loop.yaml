title: Research, write and review, until the review is confident
state:
  topic: {default: tidal power}
  notes: {default: [], reducer: append}
  draft: {default: ""}
  confidence: {default: 0.0}
  iter: {default: 0}
nodes:
  research: {call: "research_loop.py:research"}
  write: {call: "research_loop.py:write"}
  review: {call: "research_loop.py:review"}
edges:
  - START -> research -> write -> review
routes:
  review:
    - {if: confidence < 0.85 and iter < 3, to: research}
    - {to: END}
