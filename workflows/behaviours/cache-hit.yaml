title: Is a cached node skipped when it gets the same input again?
state:
  x: {default: 0}
  y: {default: 0}
nodes:
  a: {compute: {y: x + 1}, cache: true}
edges:
  - START -> a -> END
steps:
  - run
  - {run: {}, thread: second}
