title: Does a task's exception reach the entry point's caller?
state:
  x: {default: 0}
nodes:
  a: {fail: ValueError}
  b: {set: {x: 1}}
tasks: [a, b]
