title: What happens to a graph in which nothing leaves START?
validate: false
state:
  log: {default: [], reducer: append}
nodes:
  a: {set: {log: [a]}}
edges:
  - a -> END
