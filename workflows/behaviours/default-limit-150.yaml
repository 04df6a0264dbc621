title: Does a loop of 150 steps complete under the default limit?
state:
  x: {default: 0}
nodes:
  a: {count: x}
edges:
  - START -> a
routes:
  a:
    - {if: x < 150, to: a}
    - {to: END}
