title: Does a long branch finish after a short one has reached END?
state:
  log: {default: [], reducer: append}
nodes:
  short: {set: {log: [short]}}
  long1: {set: {log: [long1]}}
  long2: {set: {log: [long2]}}
  long3: {set: {log: [long3]}}
edges:
  - START -> short -> END
  - START -> long1 -> long2 -> long3 -> END
