title: Does a route back to an earlier node repeat it until the condition fails?
state:
  x: {default: 0}
  log: {default: [], reducer: append}
nodes:
  a: {count: x}
  b: {set: {log: [b]}}
edges:
  - START -> a -> b
routes:
  b:
    - {if: x < 3, to: a}
    - {to: END}
