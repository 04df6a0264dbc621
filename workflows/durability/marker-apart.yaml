title: One node writes a marker, and the next one pauses
state:
  decision: {}
nodes:
  mark: {effect: marker}
  review: {pause: {into: decision}}
edges:
  - START -> mark -> review -> END
