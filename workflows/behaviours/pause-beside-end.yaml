title: Is a run still paused after the sibling of its paused node has come to END?
state:
  x: {default: 0}
nodes:
  review: {pause: inside}
  sibling: {wait: 0.1}
edges:
  - START -> review -> END
  - START -> sibling -> END
