title: Does a pause after a node keep its update and stop before the next node?
state:
  log: {default: [], reducer: append}
nodes:
  a: {set: {log: [a]}, pause: after}
  b: {set: {log: [b]}}
edges:
  - START -> a -> b -> END
steps: [run, resume]
