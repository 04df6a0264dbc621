title: Does a node that two uneven branches reach pause once, or once for each branch?
state:
  x: {default: 0}
nodes:
  a: {set: {x: 1}}
  review: {pause: inside}
  c: {}
  d: {}
edges:
  - START -> review -> c -> d -> END
  - START -> a -> review
steps:
  - run
  - resume: approved
