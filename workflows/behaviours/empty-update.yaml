title: Does the state pass unchanged through a node that writes nothing?
state:
  x: {default: 0}
nodes:
  a: {set: {x: 1}}
  idle: {}
  b: {compute: {x: x + 1}}
edges:
  - START -> a -> idle -> b -> END
