title: Does a slow branch's exception reach the caller after another branch has reached END?
state:
  x: {default: 0}
nodes:
  bad: {fail: ValueError, wait: 0.2}
  good: {wait: 0.05}
edges:
  - START -> bad -> END
  - START -> good -> END
