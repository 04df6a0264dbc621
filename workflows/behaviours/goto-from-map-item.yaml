title: Can a mapped node choose what runs next?
state:
  items: {default: [1]}
nodes:
  split: {map: {over: items, to: work}}
  work: {goto: chosen}
  chosen: {}
edges:
  - START -> split
  - chosen -> END
