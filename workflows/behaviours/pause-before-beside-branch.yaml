title: Does a parallel node still run after a pause before its sibling is resumed?
state:
  log: {default: [], reducer: append}
nodes:
  held: {set: {log: [held]}, pause: before}
  sibling: {set: {log: [sibling]}}
edges:
  - START -> held -> END
  - START -> sibling -> END
steps: [run, resume]
