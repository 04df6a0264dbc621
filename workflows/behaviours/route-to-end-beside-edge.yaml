title: Does the branch of a static edge finish when its node's route leads to END?
state:
  x: {default: 0}
nodes:
  a: {}
  b: {wait: 0.05}
  c: {}
edges:
  - START -> a -> b -> c -> END
routes:
  a:
    - {to: END}
