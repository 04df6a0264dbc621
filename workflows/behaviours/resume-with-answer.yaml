title: Does a resume hand its answer to the paused node, and does that node run again?
state:
  answer: {default: ""}
  log: {default: [], reducer: append}
nodes:
  a: {set: {log: [a]}}
  review: {pause: {into: answer}}
  b: {set: {log: [b]}}
edges:
  - START -> a -> review -> b -> END
steps: [run, {resume: approved}]
