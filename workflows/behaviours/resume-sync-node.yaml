title: Does a resume pass its answer to a paused synchronous node?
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
