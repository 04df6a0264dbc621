title: A chain whose every input changes, so that a cache can gain nothing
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
  - {run: {x: 1}, thread: second}
