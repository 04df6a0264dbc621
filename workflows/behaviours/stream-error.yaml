title: Does a node's exception reach the reader of a stream?
state:
  x: {default: 0}
nodes:
  a: {fail: ValueError}
edges:
  - START -> a -> END
steps: [{stream: updates}]
