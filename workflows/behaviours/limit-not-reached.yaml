title: Does a run within its step limit complete?
limit: 10
state:
  x: {default: 0}
nodes:
  a: {count: x}
edges:
  - START -> a
routes:
  a:
    - {if: x < 3, to: a}
    - {to: END}
