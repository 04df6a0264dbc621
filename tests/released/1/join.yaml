title: A join after branches of uneven length
state:
  log: {default: [], reducer: append}
nodes:
  a: {set: {log: [a]}}
  b1: {set: {log: [b1]}}
  b2: {set: {log: [b2]}}
  j: {set: {log: [j]}}
edges:
  - START -> a -> j -> END
  - START -> b1 -> b2 -> j
