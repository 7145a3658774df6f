# A worked example. The questions are those that ardada2468/beam-agents expects; the answers are written afresh.
objections:
  - id: O1
    question: Why is this a stateful DoFn, and not a splittable one?
    topics: [architecture]
    sections: ["8"]
    answer: |
      A splittable DoFn divides the work of one large element. An agent has many small elements that must see each
      other's effects, sometimes a day apart. That takes state for each key, a watermark timer to expire it, and a
      processing-time timer for deadlines (§8.2). A restriction tracker offers none of those, and an activation has
      nothing in it to split.

  - id: O2
    question: Does this overlap with RunInference?
    topics: [scope]
    sections: ["4"]
    answer: |
      Both call models. `RunInference` maps inputs to predictions, and is the better choice whenever that is the whole
      job. `RunAgent` is for the job that has a history and consequences: it remembers earlier events, waits for
      answers and requests actions.

      The real overlap is in the provider clients and the in-process vLLM engine. They do not use Beam's `ModelHandler`
      today, and we would welcome a design in which they did.

  - id: O3
    question: Why use an outbox, when durable execution could run the tools in place?
    topics: [architecture, guarantees]
    sections: ["7"]
    answer: |
      Running a tool in place needs a record of the call that survives when the bundle is rolled back. An engine can
      build one into its own checkpoints. A Beam transform has no portable way to do so, and we would need a separate
      argument for each runner.

      An outbox asks the runner for nothing beyond state and outputs. The price is a service to operate and a round
      trip for each action (O12). Neither design can close the gap between a tool's effect and the record of it, so
      exactly-once still takes an idempotent tool (§7.1).

  - id: O4
    question: Would Beam be adopting a feature that only Python has?
    topics: [scope, portability]
    sections: ["9", "11"]
    answer: |
      Yes. The frameworks that it adapts are used from Python, and we have no plan for a Java or Go port. Nothing
      stands in the way of one: messages and state are protobuf, so a port could share topics and effectors with Python
      pipelines. The scenarios of §9 say what it would have to do, though their harness is Python too.

  - id: O5
    question: Which dependencies would Beam have to carry?
    topics: [dependencies]
    sections: ["10"]
    answer: |
      `httpx` and `pydantic`, behind an extra. The runtime needs no provider's SDK, and each framework and store is an
      extra of its own (§10). The generated protobuf code currently needs a 6.x runtime. Inside Beam it would be
      regenerated with Beam's own tooling.
    open: Is an `agents` extra with `httpx` and `pydantic` acceptable, or should we use an HTTP client that Beam already has?

  - id: O6
    question: Can a running pipeline be upgraded with `--update`?
    topics: [compatibility]
    sections: ["6", "8.4"]
    answer: |
      Invariant 7 exists for that, and two tests hold it. One decodes stored bytes of the current schema, offline. The
      other starts a Dataflow job, leaves one key suspended and another with memory, updates the job, and checks that
      both carry on. It is scheduled nightly, and skips where it has no cloud project.

      Where there is no earlier release to start from, that test updates the code to itself, which says little about
      change. Rolling back across a schema version is not supported (§8.4). We have no plan yet for carrying live state
      across the move to a new package name.

  - id: O7
    question: Who will maintain it?
    topics: [maintenance]
    sections: ["13"]
    answer: |
      The people who offer it, working in Beam's repository: reviews, bug reports, and keeping its test suites green.
      They would introduce themselves on the thread. The project is young and its history shows very few contributors,
      so finding more is part of the work. We would like to agree beforehand on how the package would be retired if it
      were left without maintainers.
    open: What commitment does the PMC want from the maintainers of a package of this size?

  - id: O8
    question: How would the donation be made?
    topics: [governance]
    sections: ["13"]
    open: |
      We have heard of IP clearance, software grants and contributor agreements: which of them apply here, and in what
      order? Many commits name an AI assistant as their author. What does the PMC need to know about those?

  - id: O9
    question: How does it compare with Apache Flink Agents?
    topics: [alternatives]
    sections: ["7", "12"]
    answer: |
      The two address the same workload. Flink Agents is built into one engine and runs tools there under durable
      execution. This runtime is built on Beam's model and hands tools to an effector (O3). A team that is settled on
      Flink may well prefer the former, which has no portability layer to pay for. Ours is for a team that is on Beam
      or Dataflow already.

      We make no claim about relative speed. The comparison has not been run, and the announcement waits for it (§12).

  - id: O10
    question: Why leave the effector out, when the guarantees depend on it?
    topics: [scope, guarantees]
    sections: ["7", "11"]
    answer: |
      It is a long-running service that holds the credentials for every tool, with its own deployment and its own
      security fixes. Beam would own the contract: the `ToolIntent` and `ToolResult` messages, the signature, and the
      order of steps in §7. Any program that keeps that contract can serve.

      The effector's own modules do not import Beam. It ships inside the same Python package, whose root does, so
      separating the two takes some repackaging.
    open: Should the reference effector stay in its present repository, or move somewhere closer to Beam?

  - id: O11
    question: Does it belong under `apache_beam.ml`?
    topics: [naming]
    sections: ["13"]
    answer: |
      That is where a user who wants to call a model will look first. Most of the code is about state and timers,
      though, and `apache_beam.agents` would suit us equally well.
    open: Which path does the list prefer, and should the package be marked experimental for its first releases?

  - id: O12
    question: Is a trip through a broker for each action not too slow?
    topics: [performance]
    sections: ["5.1", "12"]
    answer: |
      It is too slow for someone watching a chat window. Each action waits for a bundle to commit, for two topics and
      for the effector. Model calls and read-only tools do not make that trip (§5.1).

      We have no figure for the whole loop, which depends on the runner and the broker. The repository's benchmark of a
      suspension times only the work inside the `DoFn`.

  - id: O13
    question: What are the known limits?
    topics: [limits]
    sections: ["7", "8", "9"]
    answer: |
      - A tool that is not idempotent can run twice (§7.1), and a retry can repeat a model call (§7.2).
      - An intent id can recur after its key expires (§7.3).
      - A key holds one suspension, and a new event can displace it (§13).
      - Working memory is capped, and by default the least recently used entries are dropped (§8.3).
      - Spark is untested, and two scenarios are skipped on Flink (§9).
      - The Kafka writer's integration test is an expected failure, which the repository traces to Beam's
        cross-language expansion. The end-to-end test on Flink uses a producer of its own instead.
      - It is for Python alone (O4), and unsuited to chat (O12).
