title: Does a key that no node writes keep its value?
state:
  x: {default: 0}
  y: {default: kept}
nodes:
  a: {set: {x: 1}}
  b: {compute: {x: x + 1}}
edges:
  - START -> a -> b -> END
