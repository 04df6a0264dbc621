title: Does a stream of updates give each node's own update, in order?
state:
  x: {default: 0}
nodes:
  a: {set: {x: 1}}
  b: {set: {x: 2}}
edges:
  - START -> a -> b -> END
steps: [{stream: updates}]
