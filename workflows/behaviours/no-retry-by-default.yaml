title: Is a node with no retry policy tried only once?
state:
  x: {default: 0}
nodes:
  a: {fail: {error: ConnectionError, times: 1}, set: {x: 1}}
edges:
  - START -> a -> END
