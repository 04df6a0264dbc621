title: Does a node's exception reach the caller?
state:
  log: {default: [], reducer: append}
nodes:
  a: {set: {log: [a]}}
  b: {fail: ValueError}
  c: {set: {log: [c]}}
edges:
  - START -> a -> b -> c -> END
