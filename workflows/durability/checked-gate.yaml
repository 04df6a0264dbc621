title: An approval gate that pauses again before the save, and then compares the approved text with the draft
state:
  text: {default: ""}
  revision: {default: 0}
  decision: {}
  approved: {}
nodes:
  prepare: {set: {text: Pay 100 to Acme, revision: 1}}
  review: {pause: {ask: Approve this draft?, into: decision}, compute: {approved: "[text, revision]"}}
  compare: {pause: before}
  save: {effect: {id: "draft-{revision}", write: [text, revision]}}
edges:
  - START -> prepare -> review -> compare
  - save -> END
routes:
  compare:
    - {if: 'decision == {"verdict": "approve", "revision": revision} and approved == [text, revision]', to: save}
    - {to: END}
