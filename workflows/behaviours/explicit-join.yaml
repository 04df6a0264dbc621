title: Does an explicit join run once, after all of its sources?
state:
  log: {default: [], reducer: append}
nodes:
  a: {set: {log: [a]}}
  b1: {set: {log: [b1]}}
  b2: {set: {log: [b2]}}
  j: {set: {log: [j]}}
edges:
  - START -> a
  - START -> b1 -> b2
  - a & b2 -> j -> END
