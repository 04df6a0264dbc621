title: Does a parallel branch finish when its sibling pauses and is resumed?
state:
  answer: {default: ""}
  log: {default: [], reducer: append}
nodes:
  review: {pause: {into: answer}, wait: 0.05}
  b1: {set: {log: [b1]}}
  b2: {set: {log: [b2]}}
edges:
  - START -> review
  - START -> b1 -> b2
steps: [run, {resume: approved}]
