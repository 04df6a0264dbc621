title: Does a synchronous node get the answer too?
state:
  answer: {default: ""}
  log: {default: [], reducer: append}
nodes:
  a: {set: {log: [a]}}
  review: {pause: {into: answer}, async: false}
  b: {set: {log: [b]}}
edges:
  - START -> a -> review -> b -> END
steps: [run, {resume: approved}]
