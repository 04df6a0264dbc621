title: What does a second resume do after the run has completed?
state:
  answer: {default: ""}
  log: {default: [], reducer: append}
nodes:
  a: {set: {log: [a]}}
  review: {pause: {into: answer}}
  b: {set: {log: [b]}}
edges:
  - START -> a -> review -> b -> END
steps: [run, {resume: first}, {resume: second}]
