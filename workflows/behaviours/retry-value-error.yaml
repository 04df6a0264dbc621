title: Does the default retry policy also retry a ValueError?
state:
  x: {default: 0}
nodes:
  a: {fail: {error: ValueError, times: 2}, retry: 3, set: {x: 1}}
edges:
  - START -> a -> END
