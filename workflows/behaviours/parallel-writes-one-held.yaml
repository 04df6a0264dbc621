title: Which of two parallel writes to one key wins, when one node is held by a pause before it?
state:
  x: {default: 0}
nodes:
  held: {set: {x: 1}, pause: before}
  sibling: {set: {x: 2}}
edges:
  - START -> held -> END
  - START -> sibling -> END
steps: [run, resume]
