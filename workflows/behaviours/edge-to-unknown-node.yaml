title: What happens when an edge leads to a node that does not exist?
validate: false
state:
  log: {default: [], reducer: append}
nodes:
  a: {set: {log: [a]}}
edges:
  - START -> a -> nowhere
