title: Does a second run on a thread start from the state that the first one left?
state:
  log: {default: [], reducer: append}
nodes:
  a: {set: {log: [a]}}
edges:
  - START -> a -> END
steps: [run, {run: {log: [again]}}]
