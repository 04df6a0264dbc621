title: How often does a node run when branches of uneven length lead to it?
state:
  log: {default: [], reducer: append}
# The wait keeps the answer from resting on how a scheduler interleaves nodes that take no time.
nodes:
  a: {set: {log: [a]}}
  b1: {set: {log: [b1]}, wait: 0.1}
  b2: {set: {log: [b2]}}
  j: {set: {log: [j]}}
edges:
  - START -> a -> j -> END
  - START -> b1 -> b2 -> j
