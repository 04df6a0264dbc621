title: Does a branch's next node wait for the write of a parallel node that is paused before it runs?
state:
  x: {default: 0}
  y: {default: 0}
nodes:
  a: {}
  held: {set: {x: 1}, pause: before}
  next: {compute: {y: x + 1}}
edges:
  - START -> a -> next -> END
  - START -> held -> END
steps: [run, resume]
