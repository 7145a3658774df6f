"""The rules of a made-up job queue, in each shape that constitutions take."""

from threadready.clauses.constitution import read_clauses
from threadready.clauses.pairing import pair_clauses
from threadready.markdown.document import Document

RULES = [
    ("Durable enqueue", "Every job is written to the journal before `enqueue()` returns. A crash loses nothing."),
    ("Stable job ids", "`job_id = blake2b(queue + payload + nonce)`. The broker drops duplicates by `job_id`."),
    ("Leases", "A worker holds at most 8 leases, and each lease lasts 6h. Expiry must cause ZERO lost jobs."),
    ("Ordering", "A partition delivers one job at a time. Never reorder jobs inside a partition."),
    ("Acknowledgement", "`ack(...)` is the only way to finish a job. Results commit atomically with the offset."),
    ("Payloads", "Payloads are CBOR, never pickle, and must not exceed 256 KiB."),
    ("Latency", "Dispatch takes p50 < 15 ms and p99 < 60 ms. Operators should alert on the slow tail."),
]
REWORDED = [
    ("Jobs survive", "All jobs reach the journal before enqueue returns, so no job is lost in a crash."),
    ("Ids", "The id is job_id = blake2b(queue + payload + nonce), and the broker uses `job_id` to drop duplicates."),
    ("Holding work", "No worker has more than eight leases. Any lease runs for 6 hours, and expiry loses no jobs."),
    ("In order", "Jobs of a partition are delivered singly, and at no point is a partition reordered."),
    ("Finishing", "No job can finish except through `ack`. Its result and the offset commit together."),
    ("Encoding", "A payload is encoded as CBOR rather than pickle, and is capped at 262,144 bytes."),
    ("Speed", "At p50, dispatch is under 15 ms; at p99, under 0.06 s. An alert on the slow tail is recommended."),
]


def _each(form, joint="\n"):
    return lambda rules: joint.join(form.format(*rule, n=n) for n, rule in enumerate(rules, 1)) + "\n"


SHAPES = {
    "numbered": _each("{n}. **{0}:** {1}"),
    "bullets": _each("- {1}"),
    "table": lambda rules: "| # | Name | Rule |\n|-|-|-|\n" + _each("| {n} | {0} | {1} |")(rules),
    "headings": _each("### {n}. {0}\n\n{1}\n\n**Rationale**: It is usually cheaper than 3 `retries`.", "\n\n"),
    "nested": lambda rules: _each("### {0}\n\n- {1}", "\n\n")([(a, b.replace(". ", ".\n- ")) for a, b in rules]),
    "paragraphs": _each("**{0}.** {1}", "\n\n"),
}


def written(text):
    return read_clauses(Document("rules.md", text.encode()))


def pairings(constitution, restatement):
    document = Document("design.md", f"# 6. Promises\n\n{restatement}".encode())
    return pair_clauses([each.clause for each in written(constitution)], document, document.sections[0])


def differences(constitution, restatement):
    found = pairings(constitution, restatement)
    return [(each.change, each.term, each.instead) for pairing in found for each in pairing.differences]
