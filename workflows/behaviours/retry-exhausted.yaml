title: What does the caller see when every retry of a node fails?
state:
  x: {default: 0}
nodes:
  a: {fail: ConnectionError, retry: 3}
edges:
  - START -> a -> END
