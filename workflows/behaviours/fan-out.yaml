title: Do two edges from one node run both targets?
state:
  x: {default: 0}
  y: {default: 0}
nodes:
  a: {}
  b: {set: {x: 1}}
  c: {set: {y: 1}}
edges:
  - START -> a -> b -> END
  - a -> c -> END
