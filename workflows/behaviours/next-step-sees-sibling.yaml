title: Does the second node of a branch wait for the slow first node of another, and see its write?
state:
  x: {default: 0}
nodes:
  fast: {}
  second: {}
  slow: {wait: 0.1, set: {x: 1}}
  last: {}
edges:
  - START -> fast -> second -> END
  - START -> slow -> last -> END
