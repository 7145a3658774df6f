"""The mail that opens the thread."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace
from rapidfuzz import fuzz, process

from threadready.files import decode
from threadready.findings import Finding, InputError, Place, counted, error, some, warning
from threadready.gate.report import Report
from threadready.mail.checking import sending_doubts, text_faults, unpushed_implementation
from threadready.mail.citing import mail_document, notes_at
from threadready.mail.draft import Draft, held, refuse_long_lines
from threadready.mail.headers import recipient_of, sender_of, subject_of
from threadready.mail.plain import plain_text
from threadready.mail.template import AwaitedLink, Template, built_in, render
from threadready.mail.values import Values
from threadready.mail.wrap import URL
from threadready.markdown.document import Document
from threadready.markdown.escape import escape
from threadready.patterns import clean_path
from threadready.proposal import Proposal
from threadready.repository.urls import redacted

BLOCKERS_SHOWN = 12


class Announcement(NamedTuple):
    """`findings` are the mail's own. A `ready` draft is still held back while it `awaits_link` to the mirror."""

    draft: Draft
    findings: list[Finding]
    ready: bool
    awaits_link: bool


def announcement(report: Report, commit: str | None, mirror_url: str) -> Announcement:
    proposal = report.proposal
    template, values = _template(proposal), Values(report, commit, mirror_url)
    document = mail_document(proposal, render(template, values.by_name()))
    body = plain_text(document, notes_at(report, commit))
    draft = Draft(subject=subject_of(proposal), body=body, to=recipient_of(proposal), sender=sender_of(proposal))
    refuse_long_lines(body, template.place(1))
    findings = [*_faults(report, document, template, values), *sending_doubts(proposal, draft, commit)]
    findings += [*_mirror_doubts(draft, template, mirror_url), *unpushed_implementation(report, commit)]
    findings = list(dict.fromkeys(replace(finding, proposal=proposal.id) for finding in findings))
    ready = report.ready and not any(finding.stops_the_mail for finding in findings)
    awaits_link = not mirror_url and AwaitedLink.GAP in " ".join(body.split())
    if not ready:
        draft = held(draft, _blockers(report, findings))
    elif awaits_link:
        draft = held(draft, [f"Upload the mirror, and run: threadready prepare {proposal.id} --mirror-url URL"])
    return Announcement(draft, findings, ready, awaits_link)


def _template(proposal: Proposal) -> Template:
    if not (given := proposal.checklist.announce.template):
        return built_in("announcement", proposal.file.place("announce"))
    path = clean_path(given)
    source = decode(proposal.read(given, proposal.file.place("announce", "template")), path)
    if header := re.match(r"\s*(to|from|cc|subject):", source, re.I):
        message = f"The template opens with a {header[1]} header, which would stand in the body."
        raise InputError.at(Place(path), message, "Give `to`, `from` and `subject` under `announce` in the checklist.")
    return Template(path, source)


def _faults(report: Report, document: Document, template: Template, values: Values) -> Iterator[Finding]:
    """The mail's own errors. One that it only repeats from the document is told there."""
    proposal = report.proposal
    told = {finding.message for finding in report.gate_findings if finding.stops_the_mail}
    lines = document.text.split("\n")
    for fault in text_faults(report, document, (item.summary for item in values.evidence)):
        if fault.message not in told:
            place = _source_of(lines[min(fault.line, len(lines)) - 1], template)
            yield replace(fault, path=place.path, line=place.line, message=f"In the mail: {fault.message}")
    # Tags such as [KIP] are no placeholders, and neither is a subject Markdown.
    subject = escape(re.sub(r"^(?:\s*\[[^\]]*\])+", "", subject_of(proposal))).replace("\\[", "[").replace("\\]", "]")
    place = proposal.file.place("announce", "subject")
    for fault in text_faults(report, mail_document(proposal, subject)):
        if fault.message not in told:
            yield replace(fault, path=place.path, line=place.line, message=f"In the subject: {fault.message}")
    for path in values.missing:
        message = f"In the mail: the implementation has no file {path}."
        yield error(
            "link-broken", _source_of(path, template), message, "Correct the path, or pin a commit that has it."
        )
    if not document.root.text.strip():
        yield error("mail-empty", template.place(1), "The template writes no text.", "Write the mail in it.")


def _source_of(written: str, template: Template) -> Place:
    """Jinja keeps no map from its output to its source, so the likest line stands for it."""
    likest = process.extractOne(written, template.source.split("\n"), scorer=fuzz.WRatio, score_cutoff=60)
    return template.place(likest[2] + 1 if likest else 1)


def _mirror_doubts(draft: Draft, template: Template, mirror_url: str) -> Iterator[Finding]:
    first = next((line for line in draft.body.split("\n") if URL.search(line)), "")
    if mirror_url and first != mirror_url:
        message = "The mirror's link is not the mail's first link, on a line of its own, where indexes look for it."
        yield warning("mirror-link", template.place(1), message, "Put {{ mirror_url }} on its own line near the top.")


def _blockers(report: Report, findings: list[Finding]) -> list[str]:
    lines = [
        f"{box.title.rstrip('.')}: {' '.join(box.reasons) or 'Not verified against the repository.'}"
        for box in report.boxes
        if box.state != "passed"
    ]
    places = defaultdict(list)
    for finding in (*report.findings, *report.blockers, *findings):
        if finding.stops_the_mail:
            places[finding.message].append(str(finding.place))
    lines += [f"{message} ({some(where, 2)})" for message, where in list(places.items())[:BLOCKERS_SHOWN]]
    if len(places) > BLOCKERS_SHOWN:
        lines.append(f"And {counted(len(places) - BLOCKERS_SHOWN, 'more finding')}: run threadready check-ready.")
    return list(map(redacted, lines))
