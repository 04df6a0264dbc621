title: Does an entry point get each task's result in turn?
state:
  x: {default: 0}
nodes:
  a: {set: {x: 1}}
  b: {compute: {x: x + 1}}
tasks: [a, b]
