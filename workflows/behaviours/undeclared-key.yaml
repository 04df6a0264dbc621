title: What happens to a key that a node returns and the state does not declare?
validate: false
state:
  x: {default: 0}
nodes:
  a: {set: {x: 1, extra: 2}}
edges:
  - START -> a -> END
