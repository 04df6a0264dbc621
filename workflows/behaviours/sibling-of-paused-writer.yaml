title: Does a parallel node see the write of a sibling that pauses before it writes?
state:
  x: {default: 0}
  y: {default: 0}
nodes:
  review: {pause: inside, set: {x: 1}}
  sibling: {compute: {y: x + 1}}
edges:
  - START -> review -> END
  - START -> sibling -> END
steps: [run, {resume: approved}]
