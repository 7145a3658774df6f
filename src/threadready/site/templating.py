"""The site's own templates. Whatever they are given is escaped, unless it is Markup."""

import re
from collections.abc import MutableMapping
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

import jinja2
from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup

from threadready.cache import remembered
from threadready.findings import counted
from threadready.gate.verdicts import Verdict
from threadready.site.changes import diff_html
from threadready.site.view import thread_state
from threadready.text import without_addresses

_TONES = {
    "good": ("ready", "passed", "accepted", "answered", "resolved", "restated", "current", "added", "signed", "met"),
    "bad": (
        "blocked",
        "blocking",
        "failed",
        "errored",
        "missing",
        "differs",
        "unreadable",
        "removed",
        "lapsed",
        "missed",
    ),
    "wait": ("unverified", "open", "unanswered", "warning", "flaky", "waived", "stale"),
    "info": ("discussion", "changed", "promoted"),
    "done": ("superseded", "rejected", "withdrawn", "declined"),
}


def tone(state: str) -> str:
    return next((f"tr-{name}" for name, states in _TONES.items() if state in states), "tr-quiet")


def _badge(state: str, words: str = "") -> Markup:
    return Markup('<span class="tr-state {}">{}</span>').format(tone(state), words or state.capitalize())


def _with_code(message: str) -> Markup:
    """A finding's message, whose only markup is backticks."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(message)))


def _reason(verdict: Verdict) -> Markup:
    """As a sentence. A summary may open with a path, whose case must stay."""
    words = verdict.reason
    if verdict.holds:
        words = words[0].upper() + words[1:] if words.partition(" ")[0].isalpha() else words
        words += ", on the recorded facts." if verdict.state == "unverified" else "."
    return _with_code(words)


def _inline(html: Markup) -> Markup:
    """Paragraphs as the words of a heading."""
    return Markup(re.sub("</?p>", "", html))


def _linked(words: str, href: str | None) -> Markup:
    return Markup('<a href="{}">{}</a>').format(href, words) if href else Markup.escape(words)


def _web_link(url: str) -> Markup:
    """A link only where what someone typed is a web address."""
    is_web = url.startswith(("https://", "http://"))
    return _linked(url.partition("://")[2], url) if is_web else Markup.escape(url)


class _Loader(FileSystemLoader):
    """Compiling the templates would otherwise be a fifth of a small site's build."""

    def load(self, environment: Environment, name: str, globals: MutableMapping[str, Any] | None = None) -> Template:
        source = self.get_source(environment, name)[0]
        # Filters on constants are applied when compiling, so this file is part of the key.
        key = f"{jinja2.__version__} {Path(__file__).read_text('utf-8')} {name} {source}"
        code = remembered("templates", key, lambda: environment.compile(source, name, raw=True))
        return Template.from_code(environment, compile(code, name, "exec"), globals or {})


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=_Loader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        # Folding constants takes longer than it saves.
        optimized=False,
    )
    environment.filters.update(badge=_badge, tone=tone, message=_with_code, linked=_linked, web_link=_web_link)
    environment.filters.update(
        thread_state=thread_state,
        reason=_reason,
        counted=counted,
        without_addresses=without_addresses,
        diff=diff_html,
        inline=_inline,
    )
    return environment


def render(template: str, **values: Any) -> Markup:
    return Markup(_environment().get_template(template).render(values))
