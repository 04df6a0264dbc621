title: Does an append reducer keep the items of all parallel nodes?
state:
  log: {default: [], reducer: append}
nodes:
  a: {set: {log: [a]}}
  b: {set: {log: [b]}}
  c: {set: {log: [c]}}
edges:
  - START -> a -> END
  - START -> b -> END
  - START -> c -> END
