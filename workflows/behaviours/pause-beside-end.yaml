title: Is a run still paused in one branch after another branch has reached END?
state:
  x: {default: 0}
nodes:
  review: {pause: inside}
  sibling: {wait: 0.1}
edges:
  - START -> review -> END
  - START -> sibling -> END
