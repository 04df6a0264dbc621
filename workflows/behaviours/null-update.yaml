title: Does writing null clear a key?
state:
  x: {default: 1}
nodes:
  a: {set: {x: null}}
edges:
  - START -> a -> END
