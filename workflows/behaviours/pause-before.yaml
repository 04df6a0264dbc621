title: Does a pause before a node keep it from running until the run is resumed?
state:
  log: {default: [], reducer: append}
nodes:
  a: {set: {log: [a]}}
  b: {set: {log: [b]}, pause: before}
edges:
  - START -> a -> b -> END
steps: [run, resume]
