title: Does a pause inside a node stop the run there?
state:
  answer: {default: ""}
  log: {default: [], reducer: append}
nodes:
  a: {set: {log: [a]}}
  review: {pause: {into: answer}}
  b: {set: {log: [b]}}
edges:
  - START -> a -> review -> b -> END
