title: Does an append reducer keep an item that is already there?
state:
  log: {default: [], reducer: append}
nodes:
  a: {set: {log: [same]}}
  b: {set: {log: [same]}}
edges:
  - START -> a -> b -> END
