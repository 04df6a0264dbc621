title: Does an append reducer keep the input's items and each node's?
state:
  log: {default: [], reducer: append}
input: {log: [input]}
nodes:
  a: {set: {log: [a]}}
  b: {set: {log: [b]}}
edges:
  - START -> a -> b -> END
