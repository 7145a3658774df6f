"""Who a proposal's mail is from and to, and what it is called."""

import re

from threadready.mail.fields import Address, address, header_words
from threadready.mail.punctuation import typed
from threadready.proposal import Proposal
from threadready.text import listed, one_line, without_addresses


def recipient_of(proposal: Proposal) -> Address | None:
    return address(proposal.checklist.announce.to, proposal.file.place("announce", "to"))


def sender_of(proposal: Proposal) -> Address | None:
    return address(proposal.checklist.announce.from_, proposal.file.place("announce", "from"))


def title_of(proposal: Proposal) -> str:
    return _unmarked(proposal.metadata.title)


def subject_of(proposal: Proposal) -> str:
    title = title_of(proposal)
    default = title if title.upper().startswith("[DISCUSS]") else f"[DISCUSS] {title}"
    return header_words(_unmarked(proposal.checklist.announce.subject) or default)


def _unmarked(text: str) -> str:
    return typed(one_line(re.sub(r"(`+|\*\*)(.+?)\1", r"\2", text)))


def author_names(proposal: Proposal) -> list[str]:
    names = (re.sub(r"\s*[<(][^<>()]*@[^<>()]*[>)]", "", author) for author in proposal.metadata.authors)
    return [one_line(without_addresses(name, keep_user=True)) for name in names if name.strip()]


def signature_of(proposal: Proposal) -> str:
    sender, history = sender_of(proposal), proposal.workspace.history
    stated = (sender and sender.name) or listed(author_names(proposal))
    return stated or (one_line(history.setting("user.name")) if history else "")
