title: What happens when a route names a node that does not exist?
validate: false
state:
  log: {default: [], reducer: append}
nodes:
  a: {set: {log: [a]}}
edges:
  - START -> a
routes:
  a:
    - {to: nowhere}
