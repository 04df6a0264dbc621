title: Does a cached node run again when its input changes?
state:
  x: {default: 0}
  y: {default: 0}
nodes:
  a: {compute: {y: x + 1}, cache: true}
edges:
  - START -> a -> END
steps:
  - run
  - {run: {x: 5}, thread: second}
