title: A wide fan-out, in which all nodes run side by side
size: 100
state:
  x: {default: 0}
  total: {default: 0, reducer: add}
nodes:
  n$i: {compute: {total: x + $i}}
edges:
  - START -> n$i -> END
limit: $(size+10)
# The first run warms up, and the last is timed.
steps:
  - run
  - {run: {x: 1}, thread: second}
