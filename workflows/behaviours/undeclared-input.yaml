title: What happens to an input key that the state does not declare?
validate: false
state:
  x: {default: 0}
input: {extra: 2}
nodes:
  a: {set: {x: 1}}
edges:
  - START -> a -> END
