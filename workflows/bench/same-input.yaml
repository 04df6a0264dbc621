title: A chain, run again with the same input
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
steps:
  - run
  - {run: {}, thread: second}
