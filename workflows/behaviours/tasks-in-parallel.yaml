title: Do tasks that are started together all run and return?
state:
  log: {default: [], reducer: append}
nodes:
  a: {set: {log: [a]}}
  b: {set: {log: [b]}}
  c: {set: {log: [c]}}
tasks: [[a, b], c]
