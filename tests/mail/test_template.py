import sys

import pytest

from threadready.findings import InputError
from threadready.limits import MIB
from threadready.mail import template
from threadready.mail.template import Template, render


def rendered(source):
    return render(Template("mail.j2", source), {"title": "{{ 1 + 1 }}", "names": ["a"]})


def test_values_are_text_and_local_names_are_allowed():
    assert rendered("{% if names %}\n{% set n = 2 * 3 %}\n{% endif %}\n{{ title }} {{ n }}") == "{{ 1 + 1 }} 6"


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("\n{{ titel }}", "mail.j2:2: .* `titel` is undefined. Did you mean `title`"),
        ("{% if false %}\n{{ later }}{% endif %}", "mail.j2:2: .* `later` is undefined"),
        ("\n\n{{ title.colour }}", "mail.j2:3: .* no attribute 'colour'"),
        ("\n{% if %}", "mail.j2:2: The template fails"),
        ("{{ 1 / 0 }}", "division by zero"),
        ("{{ title.__class__.__mro__ }}", "unsafe"),
        ("{{ names.append(1) }}", "unsafe"),
        ("{% include 'other.txt' %}", "no loader"),
        ("{{ 'x' * 999999999 }}", "too large"),
        ("{{ 9 ** 9 }}", "too large"),
        ("{% for n in range(99999) %}words{% endfor %}", "200,000 characters"),
        ("{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}", "recursion"),
    ],
)
def test_a_bad_template_is_refused_at_its_line(source, complaint):
    with pytest.raises(InputError, match=complaint):
        rendered(source)


def test_an_endless_loop_is_stopped(monkeypatch):
    monkeypatch.setattr(template, "SECONDS", 0.05)
    with pytest.raises(InputError, match="runs for longer"):
        rendered("{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
@pytest.mark.parametrize(
    "source",
    [
        "{{ 'x' | center(900000000) | length }}",
        "{{ ('%900000000s' % title) | length }}",
        "{% set n = namespace(s='x') %}{% for _ in range(30) %}{% set n.s = n.s ~ n.s %}{% endfor %}",
    ],
)
def test_memory_is_limited_for_the_template_alone(source, monkeypatch):
    monkeypatch.setattr(template, "MEMORY_BYTES", 32 * MIB)
    with pytest.raises(InputError, match=r"mail.j2:1: .* more memory"):
        rendered(source)
    assert len(bytes(200 * MIB)) == 200 * MIB


def test_a_slow_filter_is_stopped(monkeypatch):
    monkeypatch.setattr(template, "SECONDS", 0.05)
    with pytest.raises(InputError, match="runs for longer"):
        rendered("{{ title | replace('1', 'x' * 199999) | wordwrap(1) | length }}")
