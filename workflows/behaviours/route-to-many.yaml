title: Does a route that names two nodes run both?
state:
  log: {default: [], reducer: append}
nodes:
  a: {set: {log: [a]}}
  b: {set: {log: [b]}}
  c: {set: {log: [c]}}
edges:
  - START -> a
  - b -> END
  - c -> END
routes:
  a:
    - {to: [b, c]}
