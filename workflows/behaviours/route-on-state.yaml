title: Does a route see the update of the node that it leaves?
state:
  x: {default: 0}
  log: {default: [], reducer: append}
nodes:
  a: {set: {x: 1}}
  fresh: {set: {log: [fresh]}}
  stale: {set: {log: [stale]}}
edges:
  - START -> a
  - fresh -> END
  - stale -> END
routes:
  a:
    - {if: x == 1, to: fresh}
    - {to: stale}
