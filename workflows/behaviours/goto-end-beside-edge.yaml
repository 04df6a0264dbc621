title: Does the branch of a static edge finish when its node chooses END?
state:
  x: {default: 0}
nodes:
  a: {goto: END}
  b: {wait: 0.05}
  c: {}
edges:
  - START -> a -> b -> c -> END
