title: Does a loop of 30 steps complete under the default limit?
state:
  x: {default: 0}
nodes:
  a: {count: x}
edges:
  - START -> a
routes:
  a:
    - {if: x < 30, to: a}
    - {to: END}
