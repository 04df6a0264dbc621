title: Which of two parallel writes to one key wins, when the run pauses before one of the nodes?
state:
  x: {default: 0}
nodes:
  held: {set: {x: 1}, pause: before}
  sibling: {set: {x: 2}}
edges:
  - START -> held -> END
  - START -> sibling -> END
steps: [run, resume]
