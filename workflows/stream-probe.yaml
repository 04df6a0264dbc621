title: A short run that gives every stream mode something to deliver
state:
  x: {default: 0}
nodes:
  a: {emit: working, set: {x: 1}}
  b: {set: {x: 2}}
edges:
  - START -> a -> b -> END
