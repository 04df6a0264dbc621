title: Does a branch's second node wait for a slow node of another branch, and see its write?
state:
  x: {default: 0}
  y: {default: 0}
nodes:
  fast: {}
  second: {compute: {y: x}}
  slow: {wait: 0.1, set: {x: 1}}
  last: {}
edges:
  - START -> fast -> second -> END
  - START -> slow -> last -> END
