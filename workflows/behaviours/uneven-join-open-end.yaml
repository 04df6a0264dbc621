title: How often does a node with no edge to END run when branches of uneven length lead to it?
state:
  log: {default: [], reducer: append}
nodes:
  a: {set: {log: [a]}}
  b1: {set: {log: [b1]}}
  b2: {set: {log: [b2]}}
  j: {set: {log: [j]}}
edges:
  - START -> a -> j
  - START -> b1 -> b2 -> j
