title: How often does a node run when two branches of equal length lead to it?
state:
  log: {default: [], reducer: append}
# The wait keeps the answer from resting on how a scheduler interleaves nodes that take no time.
nodes:
  a: {set: {log: [a]}}
  b: {set: {log: [b]}, wait: 0.1}
  j: {set: {log: [j]}}
edges:
  - START -> a -> j -> END
  - START -> b -> j
