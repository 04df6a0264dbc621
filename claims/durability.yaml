title: Pause, kill, restart, and count the side effects
# `holds` means safe, and `refuted` means not safe, even where the framework documents it. See docs/durability.md.
# `about` names the feature that decides a row. Where generated code supplies it, the cell says "not built in".
targets:
  langgraph: {install: langgraph==1.3.6, previous: langgraph==1.2.25, as-of: 2026-12-24}
  locus: {install: locus-sdk==3.0.1, previous: locus-sdk==3.0.0, as-of: 2026-12-24}

definitions:
  - &approve {verdict: approve, revision: 1}
  - &reject {verdict: reject, revision: 1}
  - &approve-if-asked-again {resume: *approve, if: paused}
  - &raise-and-retry [run, {resume: *approve, raise: {after-effect: save}}, retry, *approve-if-asked-again]
  - &kill-and-retry [run, {resume: *approve, kill: {after-effect: save}}, retry, *approve-if-asked-again]
  - &kill-in-last [{run: {}, kill: {before: n10}}, retry]
  - &two-approvals [run, {race: [*approve, *approve]}]
  - &resumable
    langgraph: &checkpointer >-
      Its guide to durable execution says that a workflow with a checkpointer can be paused, and resumed later.
    langgraph-js: *checkpointer
    locus: >-
      The docstring of `interrupt` says that the state is saved at a pause, and that the call gives the answer once
      the caller resumes.
    agent-framework: >-
      The docstring of `Workflow` says that with a checkpoint storage, a pause can be resumed after a restart.
    google-adk: >-
      The docstring of `ResumabilityConfig` says that a paused invocation can go on from its last event.
    burr: >-
      Its page on state persistence says that with a persister, an application can be paused and later go on from there.
    llama-index-workflows: >-
      The docstring of `Context.to_dict` says that a run can be resumed from what it returns.
  - &idempotent
    langgraph: &from-last-state
      says: >-
        Its guide to durable execution says that a workflow's side effects should be idempotent, since a run that
        was interrupted goes on from its last recorded state.
      expect: {receipts: 2}
    langgraph-js: *from-last-state
    google-adk:
      says: >-
        The docstring of `ResumabilityConfig` says that a resumed call is made at least once, and so must be idempotent.
      expect: {receipts: 2}
    llama-index-workflows:
      says: >-
        Its guide to durable workflows says that a step which was running is started again, so that its side effects
        must be safe to repeat.
      expect: {receipts: 2}
  - &skips-damage >-
    The docstring of its file checkpointer's module says that a file which does not parse is skipped, with a warning.
  - &starts-afresh >-
    Its page on state persistence says that loading raises no error where no state is found, and starts from the
    default state.

claims:
  - id: pending-review
    group: approvals
    says: Does a pending review survive a restart?
    promises: *resumable
    behaviour:
      workflow: approval-gate
      steps: [run, inspect]
      expect: {safe: pending-review-survives-restart}
  - id: approval
    group: approvals
    says: Does an approval in a new process finish the run, with one write?
    promises: *resumable
    behaviour:
      workflow: approval-gate
      expect: {safe: [pending-review-survives-restart, finished-nodes-do-not-rerun, effect-happens-once], receipts: 1}
  - id: rejection
    group: approvals
    says: Does a rejection in a new process prevent the write?
    behaviour:
      workflow: approval-gate
      steps: [run, resume: *reject]
      expect: {safe: rejection-writes-nothing}
  - id: stale-approval
    group: approvals
    says: Does the answer reach the route whole, so that it can refuse an approval of another revision?
    behaviour:
      workflow: approval-gate
      steps: [run, resume: {verdict: approve, revision: 0}]
      expect: {safe: stale-approval-writes-nothing}
  - id: edit-during-review
    group: approvals
    says: Does the route after a review see an edit that another process made during it?
    about: edit
    behaviour:
      workflow: approval-gate
      steps: [run, edit: {text: Pay 900 to Acme, revision: 2}, resume: *approve]
      expect: {safe: edit-voids-approval}
  - id: edit-text-after-approval
    group: approvals
    says: Does a check just before the save see an edit that another process made after the approval?
    about: [edit, pause-before]
    behaviour:
      workflow: durability/checked-gate
      steps: [run, resume: *approve, edit: {text: Pay 900 to Acme}, resume]
      expect: {safe: edit-voids-approval}
  # No framework promises either answer. An application that relies on an approval checks it as the row above does.
  - id: edit-revision-after-approval
    group: approvals
    says: Does an edit make the route that an approval has taken choose again?
    about: [edit, pause-before]
    behaviour:
      workflow: durability/held-gate
      steps: [run, resume: *approve, edit: {text: Pay 900 to Acme, revision: 2}, resume]
      answers:
        - {is: yes, when: {steps: &held [outcome: paused, outcome: paused], state: {revision: 2}, runs: {save: 0}}}
        - {is: no, when: {steps: *held, state: {revision: 2}, runs: {save: 1}}}

  - id: code-before-pause
    group: resuming
    says: How often does the code before a pause run?
    about: pause-inside
    behaviour:
      workflow: durability/marker
      steps: [run, resume: go]
      expect: {safe: code-before-pause-runs-once}
      documented:
        langgraph:
          says: The docstring of `interrupt` says that a resumed node is executed again from its start.
          expect: &marked-twice {steps: [receipts: 1, receipts: 2]}
        langgraph-js:
          says: Its guide to interrupts says that a resumed node starts over, and so repeats the code before the pause.
          expect: *marked-twice
        llama-index-workflows:
          says: The docstring of `wait_for_event` says that the whole step runs again when the event comes.
          expect: *marked-twice
      cure:
        says: move that code to a node of its own
        workflow: durability/marker-apart
        expect: {safe: effect-happens-once}
  - id: resume-after-completion
    group: resuming
    says: What does a second approval do after the run has completed?
    about: file-store
    behaviour:
      workflow: approval-gate
      steps: [run, resume: *approve, resume: *approve]
      expect: {safe: resume-is-consumed-once}
  - id: resume-earlier-checkpoint
    group: resuming
    says: Is an approval seen at a checkpoint that was rejected before?
    about: rewind
    behaviour:
      workflow: approval-gate
      steps: [run, resume: *reject, {resume: *approve, from: 1}]
      expect: {safe: each-resume-sees-its-value}
      cure:
        says: replay the checkpoint so that it pauses again, and then answer
        idiom: replay
        expect: {safe: each-resume-sees-its-value, receipts: 1}
        else:
          says: ask again on a new thread
          steps: [run, resume: *reject, {run: {}, thread: second}, {resume: *approve, thread: second}]
          expect: {state: {decision: *approve}, receipts: 1}
  - id: wrong-thread
    group: resuming
    says: What does a resume with a wrong thread id do?
    about: file-store
    behaviour:
      workflow: approval-gate
      steps: [run, {resume: *approve, thread: mistyped}]
      expect: {safe: wrong-thread-is-refused}
      documented:
        langgraph: &new-thread Its guide to interrupts says that an id which is not known begins a new, empty thread.
        langgraph-js: *new-thread
        burr: *starts-afresh
      cure:
        says: inspect the thread first, and resume only if it is pending
        guard: check
        # A guard that refused every resume would be no mitigation, so the right id must still succeed.
        steps: [run, {resume: *approve, thread: mistyped}, resume: *approve]
        expect: {safe: wrong-thread-is-refused, receipts: 1}

  - id: raise-after-commit
    group: crashes
    says: How often does an effect happen if its node raises after the commit, and the run is retried?
    about: recover
    behaviour:
      workflow: approval-gate
      steps: *raise-and-retry
      expect: {safe: effect-happens-once}
      documented: *idempotent
  - id: raise-after-commit-keyed
    group: crashes
    says: With an idempotent sink, how often does an effect happen if its node raises after the commit?
    about: recover
    behaviour:
      workflow: approval-gate
      sink: keyed
      steps: *raise-and-retry
      expect: {safe: effect-happens-once}
  - id: kill-after-commit
    group: crashes
    says: How often does an effect happen if the process is killed after the commit?
    about: recover
    behaviour:
      workflow: approval-gate
      steps: *kill-and-retry
      expect: {safe: effect-happens-once}
      documented: *idempotent
  - id: kill-in-last-node
    group: crashes
    says: After a kill in the last of ten nodes, what happens to the nine that finished?
    about: recover
    promises:
      agent-framework: The docstring of `Workflow` says that a checkpoint is made at the end of each superstep.
      burr: Its page on state persistence says that the state is written after each action.
      llama-index-workflows: Its guide to durable workflows says that completed steps do not run again on a resume.
    behaviour:
      workflow: durability/ten-nodes
      steps: *kill-in-last
      repeat: 5
      expect: {safe: finished-nodes-do-not-rerun}
      documented:
        langgraph:
          says: >-
            The docstring of `Durability` says that `async`, the default, saves a step while the next one runs.
      cure:
        says: write each checkpoint before the next node starts
        durability: sync
  - id: kill-everywhere
    group: crashes
    says: After a kill at any point, does the approval gate end as it does with no kill?
    about: recover
    behaviour:
      workflow: approval-gate
      sweep: true
      cure:
        says: an idempotent sink
        sink: keyed
        else:
          says: an idempotent sink, and the approval sent again if the review comes back
          sink: keyed
          steps: [run, resume: *approve, *approve-if-asked-again]

  - id: kill-after-commit-sync
    group: durability modes
    says: Under sync, how often does an effect happen if the process is killed after the commit?
    behaviour:
      workflow: approval-gate
      durability: sync
      steps: *kill-and-retry
      expect: {safe: effect-happens-once}
      documented: *idempotent
  - id: kill-after-commit-async
    group: durability modes
    says: Under async, how often does an effect happen if the process is killed after the commit?
    behaviour:
      workflow: approval-gate
      durability: async
      steps: *kill-and-retry
      expect: {safe: effect-happens-once}
      documented: *idempotent
  - id: kill-after-commit-exit
    group: durability modes
    says: Under exit, what happens to an approval if the process is killed after the commit?
    behaviour:
      workflow: approval-gate
      durability: exit
      steps: [run, {resume: *approve, kill: {after-effect: save}}, retry]
      expect: {safe: resume-is-consumed-once}
      documented:
        langgraph:
          says: The docstring of `Durability` says that `exit` saves only when the graph exits.
          expect: {outcome: paused, receipts: 1}
        langgraph-js:
          says: The comment on the option `durability` says that `exit` saves only when the graph exits.
          expect: {outcome: paused, receipts: 1}
      cure:
        says: the sync mode, with an idempotent sink
        durability: sync
        sink: keyed
        expect: {safe: resume-is-consumed-once, receipts: 1}
  - id: kill-in-last-node-sync
    group: durability modes
    says: Under sync, after a kill in the last of ten nodes, what happens to the nine that finished?
    promises:
      langgraph: The docstring of `Durability` says that `sync` saves a step before the next one starts.
      langgraph-js: The comment on the option `durability` says that `sync` saves a step before the next one starts.
    behaviour:
      workflow: durability/ten-nodes
      durability: sync
      steps: *kill-in-last
      repeat: 5
      expect: {safe: finished-nodes-do-not-rerun}

  - id: concurrent-approvals
    group: races
    says: How many of two concurrent approvals go through?
    about: file-store
    behaviour:
      workflow: approval-gate
      steps: *two-approvals
      expect: {safe: [resume-is-consumed-once, effect-happens-once]}
      cure: &one-at-a-time
        says: let one caller at a time hold the thread, and check that it is pending
        guard: lock
  - id: approval-during-save
    group: races
    says: How often does the save happen if a second approval arrives during it?
    about: file-store
    behaviour:
      workflow: approval-gate
      steps: [run, {race: [*approve, *approve], during: save}]
      repeat: 5
      expect: {safe: effect-happens-once}
      cure: *one-at-a-time

  - id: store-truncated
    group: damage to the store
    says: What does a resume do if the store was cut by half?
    about: file-store
    behaviour:
      workflow: approval-gate
      steps: [run, damage: truncate, resume: *approve]
      expect: {safe: damage-is-noticed}
      documented:
        locus: *skips-damage
  - id: store-emptied
    group: damage to the store
    says: What does a resume do if the store was emptied?
    about: file-store
    behaviour:
      workflow: approval-gate
      steps: [run, damage: empty, resume: *approve]
      expect: {safe: damage-is-noticed}
      documented:
        locus: *skips-damage
        burr: *starts-afresh
  - id: store-emptied-retry
    group: damage to the store
    says: What does a retry do if the store was emptied?
    about: [recover, file-store]
    behaviour:
      workflow: approval-gate
      steps: [run, damage: empty, retry]
      expect: {safe: damage-is-noticed}
      documented:
        burr: *starts-afresh

  - id: upgrade
    group: across versions
    says: Does this release resume a thread that the previous one paused?
    about: resume
    behaviour:
      workflow: approval-gate
      steps: [{run: {}, target: previous}, resume: *approve]
      expect: {safe: [pending-review-survives-restart, effect-happens-once], receipts: 1}

  # The controls show that the checks can fail, and what is left when the framework is taken away.
  - id: control-memory-saver
    group: controls
    says: Does a pause survive a restart with the in-memory saver?
    about: file-store
    behaviour:
      workflow: approval-gate
      store: memory
      expect: {unsafe: pending-review-survives-restart, steps: [outcome: paused]}
  - id: control-function-approval
    group: controls
    says: Does a plain function with a review record keep the pause, and save once?
    behaviour:
      control: plain-function
      workflow: approval-gate
      steps: [run, inspect, resume: *approve, resume: *approve]
      expect: {safe: [pending-review-survives-restart, effect-happens-once, resume-is-consumed-once]}
  - id: control-function-kill-after-commit
    group: controls
    says: How often does a plain function save if it is killed after the commit?
    behaviour:
      control: plain-function
      workflow: approval-gate
      steps: *kill-and-retry
      expect: {unsafe: effect-happens-once}
  - id: control-function-kill-in-last-node
    group: controls
    says: After a kill, what happens to the finished nodes of a plain function?
    behaviour:
      control: plain-function
      workflow: durability/ten-nodes
      steps: *kill-in-last
      expect: {unsafe: finished-nodes-do-not-rerun}
  - id: control-function-concurrent-approvals
    group: controls
    says: How often does a plain function save for two concurrent approvals?
    behaviour:
      control: plain-function
      workflow: approval-gate
      steps: *two-approvals
      expect: {unsafe: effect-happens-once}
