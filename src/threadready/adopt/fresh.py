"""A new proposal from a template."""

import re

from threadready.adopt.draft import FINAL_READ, Draft
from threadready.adopt.plan import Plan
from threadready.findings import InputError, Place
from threadready.load.yamlfile import dump
from threadready.markdown.document import Document
from threadready.markdown.escape import escape
from threadready.templates import TEMPLATES, is_file, read_template, required_sections

_READINESS = "## Readiness\n\n<!-- threadready: checklist -->\n<!-- /threadready -->\n"
_REGISTER = """\
# The objections that you expect. Each has an `answer`, an `open` question for the thread, or both:
#
#   - id: O1
#     question: Why can this not be a library?
#     answer: Markdown, which may cite other objections and numbered sections.
objections:
"""


def start_proposal(plan: Plan, proposal_id: str, draft: Draft, template_name: str, title: str) -> None:
    checklist = f"checklist/{proposal_id}.yml"
    if plan.has_proposal(proposal_id):
        message = f"There is already a proposal `{proposal_id}`, or a lock or register of that name."
        raise InputError.at(Place(checklist), message, "Choose another id.")
    if plan.has(draft.design):
        hint = f"Adopt it with `threadready init --from {draft.design}`, or give another --path."
        raise InputError.at(Place(draft.design), f"{draft.design} already exists.", hint)
    template = read_template(template_name, plan.root, Place(template_name))
    if not any(required_sections(template)):
        hint = f"Give it a heading for each section, or use one of: {', '.join(TEMPLATES)}."
        raise InputError.at(Place(template_name), f"{template_name} has no required sections.", hint)
    draft.checks = {"sections": {"kind": "sections", "template": template_name}}
    draft.boxes = {"objections": {"title": "Objections answered", "needs": [{"kind": "register"}]}, "read": FINAL_READ}
    plan.add(draft.design, template.text if is_file(template_name) else _document(template, title))
    plan.add(checklist, draft.text())
    plan.add(f"register/{proposal_id}.yml", _REGISTER)


def _document(template: Document, title: str) -> str:
    body = re.sub(r"(?m)^(#+ .*) \(optional\)\n\n<!-- ", r"\1\n\n<!-- Optional. ", template.text)
    return f"---\n{dump({'status': 'draft'})}---\n\n# {escape(title)}\n\n{body}\n{_READINESS}"
