objections:
  - id: O1
    question: Why one module?
    answer: It is small, as §2 shows.
    open: Should it be split?
    sections: ["2"]
    topics: [shape]
    notes: Private.
  - id: O2
    question: Is order tested?
    raised_by: Reviewer A
    blocking: true
    resolution: {status: accepted, tests: [test_order], evidence: tests}
