title: Does a stream of custom events give what the nodes emit, in order?
state:
  x: {default: 0}
nodes:
  a: {emit: first, set: {x: 1}}
  b: {emit: {progress: 2}}
edges:
  - START -> a -> b -> END
steps: [{stream: custom}]
