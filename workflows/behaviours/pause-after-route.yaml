title: Does a pause after a node stop the run only if its route leads to another node?
state:
  n: {default: 0}
nodes:
  a: {count: n, pause: after}
edges:
  - START -> a
routes:
  a:
    - {if: n < 2, to: a}
    - {to: END}
steps: [run, resume]
