title: What happens to an explicit join when a route skips one of its sources?
state:
  x: {default: 0}
  log: {default: [], reducer: append}
nodes:
  a: {set: {log: [a]}}
  gate: {set: {log: [gate]}}
  b: {set: {log: [b]}}
  j: {set: {log: [j]}}
edges:
  - START -> a
  - START -> gate
  - a & b -> j -> END
routes:
  gate:
    - {if: x > 0, to: b}
    - {to: END}
