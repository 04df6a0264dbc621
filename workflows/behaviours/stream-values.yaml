title: Which states does a stream of values give, in which order?
state:
  x: {default: 0}
nodes:
  a: {set: {x: 1}}
  b: {set: {x: 2}}
edges:
  - START -> a -> b -> END
steps: [{stream: values}]
