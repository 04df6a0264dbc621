title: Can synchronous and asynchronous nodes share a graph?
state:
  log: {default: [], reducer: append}
nodes:
  a: {set: {log: [a]}, async: false}
  b: {set: {log: [b]}, async: true}
edges:
  - START -> a -> b -> END
