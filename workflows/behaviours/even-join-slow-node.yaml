title: How often does a slow node start when a second branch reaches it before it finishes?
state:
  x: {default: 0}
nodes:
  a: {}
  b: {}
  j: {wait: 0.1}
edges:
  - START -> a -> j -> END
  - START -> b -> j
