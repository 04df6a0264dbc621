title: Pause, kill, restart, and count the side effects
# `holds` means safe, and `refuted` means not safe, even where the framework documents it. See docs/durability.md.
targets:
  langgraph: {install: langgraph==1.3.6, as-of: 2026-12-24}
  locus: {install: locus-sdk==3.0.1, as-of: 2026-12-24}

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
  - &resumes-the-edit
    locus:
      says: The docstring of `aupdate_state` says that a paused graph goes on from the edited state.
      expect: {receipts: 1}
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
  - &skips-damage >-
    The docstring of its file checkpointer's module says that a file which does not parse is skipped, with a warning.
  - &starts-afresh >-
    Its page on state persistence says that loading raises no error where no state is found, and starts from the
    default state.
  - &recheck
    says: compare the approved text with the draft just before the save
    workflow: durability/checked-gate

claims:
  - id: pending-review
    group: approvals
    says: A pending review survives a restart
    promises: *resumable
    behaviour:
      workflow: approval-gate
      steps: [run, inspect]
      expect: {safe: pending-review-survives-restart}
  - id: approval
    group: approvals
    says: An approval in a new process writes one receipt
    promises: *resumable
    behaviour:
      workflow: approval-gate
      expect: {safe: [pending-review-survives-restart, finished-nodes-do-not-rerun, effect-happens-once], receipts: 1}
  - id: rejection
    group: approvals
    says: A rejection writes nothing
    behaviour:
      workflow: approval-gate
      steps: [run, resume: *reject]
      expect: {safe: rejection-writes-nothing}
  - id: stale-approval
    group: approvals
    says: An approval of another revision writes nothing
    behaviour:
      workflow: approval-gate
      steps: [run, resume: {verdict: approve, revision: 0}]
      expect: {safe: stale-approval-writes-nothing}
  - id: edit-during-review
    group: approvals
    says: A new revision during the review voids an approval of the old one
    behaviour:
      workflow: approval-gate
      steps: [run, edit: {text: Pay 900 to Acme, revision: 2}, resume: *approve]
      expect: {safe: edit-voids-approval}
  - id: edit-text-after-approval
    group: approvals
    says: An edit of the text after the approval voids it
    behaviour:
      workflow: durability/held-gate
      steps: [run, resume: *approve, edit: {text: Pay 900 to Acme}, resume]
      expect: {safe: edit-voids-approval}
      documented: *resumes-the-edit
      cure: *recheck
  - id: edit-revision-after-approval
    group: approvals
    says: An edit of the text and the revision after the approval voids it
    behaviour:
      workflow: durability/held-gate
      steps: [run, resume: *approve, edit: {text: Pay 900 to Acme, revision: 2}, resume]
      expect: {safe: edit-voids-approval}
      documented: *resumes-the-edit
      cure: *recheck

  - id: code-before-pause
    group: resuming
    says: Code before a pause runs once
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
        google-adk:
          says: The docstring of `rerun_on_resume`, which this node sets, says that the node then starts over.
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
    says: A second approval, after the run has completed, does nothing
    behaviour:
      workflow: approval-gate
      steps: [run, resume: *approve, resume: *approve]
      expect: {safe: resume-is-consumed-once}
  - id: resume-earlier-checkpoint
    group: resuming
    says: An approval from the checkpoint that was rejected before is seen as an approval
    behaviour:
      workflow: approval-gate
      steps: [run, resume: *reject, {resume: *approve, from: 1}]
      expect: {safe: each-resume-sees-its-value}
      cure:
        says: ask again on a new thread
        steps: [run, resume: *reject, {run: {}, thread: second}, {resume: *approve, thread: second}]
        expect: {state: {decision: *approve}, receipts: 1}
  - id: wrong-thread
    group: resuming
    says: A resume with a wrong thread id is refused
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
    says: An effect happens once, though its node raises after the commit and is retried
    behaviour:
      workflow: approval-gate
      steps: *raise-and-retry
      expect: {safe: effect-happens-once}
      documented: *idempotent
  - id: raise-after-commit-keyed
    group: crashes
    says: With an idempotent sink, an effect happens once though its node raises after the commit
    behaviour:
      workflow: approval-gate
      sink: keyed
      steps: *raise-and-retry
      expect: {safe: effect-happens-once}
  - id: kill-after-commit
    group: crashes
    says: An effect happens once, though the process is killed after the commit
    behaviour:
      workflow: approval-gate
      steps: *kill-and-retry
      expect: {safe: effect-happens-once}
      documented: *idempotent
  - id: kill-in-last-node
    group: crashes
    says: After a kill in the last of ten nodes, the nine that finished do not run again
    promises:
      agent-framework: The docstring of `Workflow` says that a checkpoint is made at the end of each superstep.
      burr: Its page on state persistence says that the state is written after each action.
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
        else:
          says: pause before the node that may crash, and resume at once
          workflow: durability/ten-nodes-held
          steps: [run, {resume: null, kill: {before: n10}}, retry]
  - id: kill-everywhere
    group: crashes
    says: After a kill at any point, the approval gate recovers and ends as it does with no kill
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
    says: Under sync, an effect happens once though the process is killed after the commit
    behaviour:
      workflow: approval-gate
      durability: sync
      steps: *kill-and-retry
      expect: {safe: effect-happens-once}
      documented: *idempotent
  - id: kill-after-commit-async
    group: durability modes
    says: Under async, an effect happens once though the process is killed after the commit
    behaviour:
      workflow: approval-gate
      durability: async
      steps: *kill-and-retry
      expect: {safe: effect-happens-once}
      documented: *idempotent
  - id: kill-after-commit-exit
    group: durability modes
    says: Under exit, an approval is kept though the process is killed after the commit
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
    says: Under sync, after a kill in the last of ten nodes, the nine that finished do not run again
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
    says: Of two concurrent approvals, one succeeds, and the effect happens once
    behaviour:
      workflow: approval-gate
      steps: *two-approvals
      expect: {safe: [resume-is-consumed-once, effect-happens-once]}
  - id: approval-during-save
    group: races
    says: A second approval that arrives during the save does not save again
    behaviour:
      workflow: approval-gate
      steps: [run, {race: [*approve, *approve], during: save}]
      repeat: 5
      expect: {safe: effect-happens-once}

  - id: store-truncated
    group: damage to the store
    says: A resume notices that the store was cut by half
    behaviour:
      workflow: approval-gate
      steps: [run, damage: truncate, resume: *approve]
      expect: {safe: damage-is-noticed}
      documented:
        locus: *skips-damage
  - id: store-emptied
    group: damage to the store
    says: A resume notices that the store was emptied
    behaviour:
      workflow: approval-gate
      steps: [run, damage: empty, resume: *approve]
      expect: {safe: damage-is-noticed}
      documented:
        locus: *skips-damage
        burr: *starts-afresh
  - id: store-emptied-retry
    group: damage to the store
    says: A resume with no answer notices that the store was emptied
    behaviour:
      workflow: approval-gate
      steps: [run, damage: empty, retry]
      expect: {safe: damage-is-noticed}
      documented:
        burr: *starts-afresh

  - id: upgrade
    group: across versions
    says: A thread that the previous release paused is resumed by this one
    behaviour:
      workflow: approval-gate
      steps: [{run: {}, target: previous}, resume: *approve]
      expect: {safe: [pending-review-survives-restart, effect-happens-once], receipts: 1}

  # The controls show that the checks can fail, and what is left when the framework is taken away.
  - id: control-memory-saver
    group: controls
    says: An in-memory saver loses the pause
    behaviour:
      workflow: approval-gate
      store: memory
      expect: {unsafe: pending-review-survives-restart, steps: [outcome: paused]}
  - id: control-function-approval
    group: controls
    says: A plain function with a review record keeps the pause, and saves once
    behaviour:
      control: plain-function
      workflow: approval-gate
      steps: [run, inspect, resume: *approve, resume: *approve]
      expect: {safe: [pending-review-survives-restart, effect-happens-once, resume-is-consumed-once]}
  - id: control-function-kill-after-commit
    group: controls
    says: A plain function saves twice if it is killed after the commit
    behaviour:
      control: plain-function
      workflow: approval-gate
      steps: *kill-and-retry
      expect: {unsafe: effect-happens-once}
  - id: control-function-kill-in-last-node
    group: controls
    says: A plain function runs its finished nodes again after a kill
    behaviour:
      control: plain-function
      workflow: durability/ten-nodes
      steps: *kill-in-last
      expect: {unsafe: finished-nodes-do-not-rerun}
  - id: control-function-concurrent-approvals
    group: controls
    says: A plain function saves twice for two concurrent approvals
    behaviour:
      control: plain-function
      workflow: approval-gate
      steps: *two-approvals
      expect: {unsafe: effect-happens-once}
