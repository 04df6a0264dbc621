title: Does a slow node see what its faster sibling wrote?
state:
  x: {default: 0}
  y: {default: 0}
nodes:
  fast: {set: {x: 1}}
  slow: {wait: 0.05, compute: {y: x + 10}}
edges:
  - START -> fast -> END
  - START -> slow -> END
