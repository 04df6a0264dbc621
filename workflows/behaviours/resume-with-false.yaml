title: Can a paused node be resumed with the answer false?
state:
  answer: {default: ""}
  log: {default: [], reducer: append}
nodes:
  a: {set: {log: [a]}}
  review: {pause: {into: answer}}
  b: {set: {log: [b]}}
edges:
  - START -> a -> review -> b -> END
steps: [run, {resume: false}]
