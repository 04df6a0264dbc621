title: Does a finished task stay finished when a later one pauses and is resumed?
state:
  answer: {default: ""}
  log: {default: [], reducer: append}
nodes:
  a: {set: {log: [a]}}
  review: {pause: {into: answer}}
tasks: [a, review]
steps: [run, {resume: approved}]
