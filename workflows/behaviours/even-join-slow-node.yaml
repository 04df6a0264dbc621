title: How often does a slow node start when two branches come to it before it can finish?
state:
  x: {default: 0}
nodes:
  a: {}
  b: {}
  j: {wait: 0.1}
edges:
  - START -> a -> j -> END
  - START -> b -> j
