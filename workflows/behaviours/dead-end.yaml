title: Does a run end normally at a node with no edge out?
state:
  log: {default: [], reducer: append}
nodes:
  a: {set: {log: [a]}}
  b: {set: {log: [b]}}
edges:
  - START -> a -> b
