title: Does a task's default retry policy also retry a ValueError?
state:
  x: {default: 0}
nodes:
  a: {fail: {error: ValueError, times: 1}, retry: 2, set: {x: 1}}
tasks: [a]
