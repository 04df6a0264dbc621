title: Is a cached task skipped when it gets the same input again?
state:
  x: {default: 0}
nodes:
  a: {set: {x: 1}, cache: true}
tasks: [a]
steps:
  - run
  - {run: {}, thread: second}
