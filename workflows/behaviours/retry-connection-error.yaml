title: Does a retry policy of three attempts survive two connection errors?
state:
  x: {default: 0}
nodes:
  a: {fail: {error: ConnectionError, times: 2}, retry: 3, set: {x: 1}}
edges:
  - START -> a -> END
