title: Can a route choose the first node?
state:
  x: {default: 0}
  log: {default: [], reducer: append}
nodes:
  a: {set: {log: [a]}}
  b: {set: {log: [b]}}
edges:
  - a -> END
  - b -> END
routes:
  START:
    - {if: x == 0, to: a}
    - {to: b}
