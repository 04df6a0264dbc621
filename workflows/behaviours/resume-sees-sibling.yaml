title: Does a resumed node see what its parallel sibling wrote before the pause?
state:
  x: {default: 0}
  y: {default: 0}
nodes:
  sibling: {set: {x: 1}}
  review: {wait: 0.05, pause: inside, compute: {y: x + 10}}
edges:
  - START -> sibling -> END
  - START -> review -> END
steps: [run, {resume: approved}]
