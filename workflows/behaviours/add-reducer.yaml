title: Does an add reducer sum the input and each update?
state:
  total: {default: 10, reducer: add}
nodes:
  a: {set: {total: 1}}
  b: {set: {total: 2}}
edges:
  - START -> a -> b -> END
