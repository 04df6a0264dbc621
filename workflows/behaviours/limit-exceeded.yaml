title: Is the caller told when a run passes its step limit?
limit: 5
state:
  x: {default: 0}
nodes:
  a: {count: x}
edges:
  - START -> a
routes:
  a:
    - {if: x < 20, to: a}
    - {to: END}
