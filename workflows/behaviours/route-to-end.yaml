title: Does a route to END skip the rest?
state:
  x: {default: 0}
  log: {default: [], reducer: append}
nodes:
  a: {set: {log: [a]}}
  b: {set: {log: [b]}}
edges:
  - START -> a
  - b -> END
routes:
  a:
    - {if: x > 0, to: b}
    - {to: END}
