title: Does a pause before the first node stop the run?
state:
  log: {default: [], reducer: append}
nodes:
  a: {set: {log: [a]}, pause: before}
edges:
  - START -> a -> END
steps: [run, resume]
