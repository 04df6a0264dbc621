title: Independent nodes, run again with one input changed
size: 100
state:
  x$i: {default: $i}
  y$i: {default: 0}
nodes:
  n$i: {compute: {y$i: x$i * 2}}
edges:
  - START -> n$i -> END
limit: $(size+10)
steps:
  - run
  - {run: {x1: -1}, thread: second}
