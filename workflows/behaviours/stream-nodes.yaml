title: Is there a stream of the nodes that ran?
state:
  x: {default: 0}
nodes:
  a: {set: {x: 1}}
  b: {set: {x: 2}}
edges:
  - START -> a -> b -> END
steps: [{stream: nodes}]
