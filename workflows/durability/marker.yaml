title: A node writes a marker, and then pauses
state:
  decision: {}
nodes:
  review: {effect: marker, pause: {into: decision}}
edges:
  - START -> review -> END
