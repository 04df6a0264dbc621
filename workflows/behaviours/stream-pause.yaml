title: Does a stream of updates show a pause inside a node?
state:
  answer: {default: ""}
  log: {default: [], reducer: append}
nodes:
  a: {set: {log: [a]}}
  review: {pause: {into: answer}}
  b: {set: {log: [b]}}
edges:
  - START -> a -> review -> b -> END
steps: [{stream: updates}]
