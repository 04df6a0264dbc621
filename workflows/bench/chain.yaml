title: A chain, in which each node follows the one before
size: 100
state:
  x: {default: 0}
nodes:
  n$i: {compute: {x: x + $i}}
edges:
  - START -> n1
  - n$i -> n$(i+1)
  - n$size -> END
limit: $(size+10)
# The first run warms up, and the last is timed.
steps:
  - run
  - {run: {x: 1}, thread: second}
