title: Does a node that chooses its successor also apply its update?
state:
  log: {default: [], reducer: append}
nodes:
  a: {set: {log: [a]}, goto: b}
  b: {set: {log: [b]}}
edges:
  - START -> a
  - b -> END
