title: How often does that node run when no edge leads from it to END?
state:
  log: {default: [], reducer: append}
nodes:
  a: {set: {log: [a]}}
  b1: {set: {log: [b1]}}
  b2: {set: {log: [b2]}}
  j: {set: {log: [j]}}
edges:
  - START -> a -> j
  - START -> b1 -> b2 -> j
