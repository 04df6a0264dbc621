title: Does the state that is streamed for a node include that node's update?
state:
  x: {default: 0}
nodes:
  a: {set: {x: 1}}
  b: {set: {x: 2}}
edges:
  - START -> a -> b -> END
steps: [{stream: values-by-node}]
