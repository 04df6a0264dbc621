title: What happens when parallel nodes write one key that has no reducer?
state:
  x: {default: 0}
nodes:
  a: {set: {x: 1}}
  b: {set: {x: 2}, wait: 0.05}
edges:
  - START -> a -> END
  - START -> b -> END
