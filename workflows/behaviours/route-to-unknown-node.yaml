title: What happens when a route names a node that does not exist?
# The route also has real targets, since some frameworks check a choice only against those.
validate: false
state:
  log: {default: [], reducer: append}
nodes:
  a: {set: {log: [a]}}
  b: {}
  c: {}
edges:
  - START -> a
  - b -> END
  - c -> END
routes:
  a:
    - {if: len(log) == 2, to: b}
    - {if: len(log) == 3, to: c}
    - {to: nowhere}
