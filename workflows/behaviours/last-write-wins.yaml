title: Does a later node's write replace an earlier one?
state:
  x: {default: 0}
nodes:
  a: {set: {x: 1}}
  b: {set: {x: 2}}
edges:
  - START -> a -> b -> END
