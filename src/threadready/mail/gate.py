"""The words that a proposal gives for its mail are held to the gate like its documents."""

from msgspec.structs import replace

from threadready.gate.report import Report

_ONLY_AT_THE_GATE = ("placeholder", "uncommitted")


def include_mail(report: Report) -> Report:
    """The built-in template only repeats what is checked already, and so spares the time that Jinja takes to load."""
    given, history = report.proposal.checklist.announce, report.proposal.workspace.history
    if given.to or given.from_:
        from threadready.mail.headers import recipient_of, sender_of

        recipient_of(report.proposal)
        sender_of(report.proposal)
    if given.template or given.subject:
        from threadready.mail.announcement import announcement

        mail = announcement(report, history.head if history else None, "")
        report.findings.extend(
            replace(fault, severity="warning", blocks=True) if fault.rule in _ONLY_AT_THE_GATE else fault
            for fault in mail.findings
            if fault.stops_the_mail
        )
    return report
