title: How often does a node run when two branches of equal length lead to it?
state:
  log: {default: [], reducer: append}
nodes:
  a: {set: {log: [a]}}
  b: {set: {log: [b]}}
  j: {set: {log: [j]}}
edges:
  - START -> a -> j -> END
  - START -> b -> j
