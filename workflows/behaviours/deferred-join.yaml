title: Does a deferred node wait until the other branches are done?
state:
  log: {default: [], reducer: append}
nodes:
  a: {set: {log: [a]}}
  b1: {set: {log: [b1]}}
  b2: {set: {log: [b2]}}
  j: {set: {log: [j]}, defer: true}
edges:
  - START -> a -> j
  - START -> b1 -> b2 -> j
