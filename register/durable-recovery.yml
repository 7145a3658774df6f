objections:
  - id: O1
    question: Does this hold when the machine loses power?
    topics: [durability]
    sections: ["7"]
    answer: |
      It has not been tested. Appends and drafts are synced, but their folder is not, so a rename or a newly created
      log could be lost. A lost rename leaves the older checkpoint in place, which gives the right totals after a longer
      replay. The audit claims only that a worker survives the death of its process.

  - id: O2
    question: Why write the whole view each time, and not only what changed?
    topics: [cost]
    sections: ["6"]
    answer: |
      One record is what makes the second rule of §2 easy to keep, and at this size a save is cheap (§6). The log
      already is the list of changes. A view with millions of keys would need another design.

  - id: O3
    question: What if the log is replaced while the checkpoint stays?
    topics: [durability]
    sections: ["7"]
    answer: |
      The worker would trust the checkpoint and report wrong totals. The rules assume that the log only grows, so
      whoever replaces it must delete the checkpoint too.
    open: Should a checkpoint carry an identifier of its log, at the cost of a change to both formats?
