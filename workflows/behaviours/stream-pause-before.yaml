title: Does a stream of updates show a pause before a node?
state:
  x: {default: 0}
nodes:
  a: {set: {x: 1}}
  b: {set: {x: 2}, pause: before}
edges:
  - START -> a -> b -> END
steps: [{stream: updates}]
