title: Does a router's exception reach the caller?
state:
  x: {default: 0}
nodes:
  a: {}
  b: {set: {x: 1}}
edges:
  - START -> a
  - b -> END
routes:
  a:
    - {if: 1 / x > 0, to: b}
    - {to: END}
