import lxml.html
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from threadready.findings import InputError
from threadready.markdown.document import Document
from threadready.site.markup import RAW_TAGS, Nowhere, to_html


class Near(Nowhere):
    def link(self, url):
        return url if url.startswith("#") else super().link(url)


def shown(markdown, **options):
    html = to_html(Document("design.md", markdown.encode()), Near(), lambda _: "", **options)
    return lxml.html.fragment_fromstring(html, create_parent="div")


@pytest.mark.parametrize(
    ("markdown", "query", "expected"),
    [
        ("- a\n  - b\n", "ul/li/ul/li/text()", ["b"]),
        ("Steps:\n1. a\n2. b\n", "ol/li/text()", ["a", "b"]),
        ("3. a\n", "ol/@start", ["3"]),
        ("a | b\n-|-:\n1 | 2\n", ".//td[@align='right']/text()", ["2"]),
        ("- [x] a\n- [ ] b\n", ".//li/span/@aria-label", ["done", "not done"]),
        ("b[^B] a[^a]\n\n[^a]: one\n[^b]: two\n[^c]: uncited\n", "section//li/p/text()", ["two", "one"]),
        ("> [!WARNING]\n> Hot.\n", "div[@class='callout callout-warning']/p/text()", ["Warning", "Hot."]),
        ('!!! note "Mind"\n\n    The *gap*.\n', "div/p/text()|div/p/em/text()", ["Mind", "The ", "gap", "."]),
        ("# Risks & Mitigations\n# Risks & Mitigations\n", "h1/@id", ["risks--mitigations", "risks--mitigations-1"]),
        ("## Scope {#what}\n", "h2[@id='what']/text()", ["Scope"]),
        ("(See https://example.org/a_b_(c).)", "p/a/@href", ["https://example.org/a_b_(c)"]),
        ("[https://example.org/a](https://example.org/b)", "p//a/@href", ["https://example.org/b"]),
        (":tada: :+1: :warning: :none: a::b::c 1:100:2 `:x:`", "string(p)", "🎉 👍 ⚠️ :none: a::b::c 1:100:2 :x:"),
        ("{{ x }} and {% y %}", "p/text()", ["{{ x }} and {% y %}"]),
        ("```python\r\nif a < b:\r\n    pass\r\n```\r\n", "string(pre)", "if a < b:\n    pass\n"),
        ("```mermaid\ngraph LR; A-->B\n```\n", "string(div[@class='tr-diagram'])", "graph LR; A-->B"),
        ('<figure>\n<figcaption markdown="1">\nA `b`.\n</figcaption>\n</figure>\n', ".//code/text()", ["b"]),
        ("<details>\n<summary>More</summary>\n\n*text*\n\n</details>\n", "details/p/em/text()", ["text"]),
        ('<svg viewBox="0 0 9 9"><path d="M0 0" marker-end="url(#m)"/></svg>\n', ".//path/@marker-end", ["url(#m)"]),
        ("Name the <title> and <script>.\n\nThe rest.\n", "p/text()", ["Name the <title> and <script>.", "The rest."]),
        ("![chart](https://example.org/c.png)", "p/a[not(img)]/@href", ["https://example.org/c.png"]),
    ],
)
def test_a_document_reads_as_on_github(markdown, query, expected):
    assert shown(markdown).xpath(query) == expected


def test_a_note_stands_beside_its_block():
    page = shown("# A\n\nOne.\n\nTwo.\n", notes={0: "<aside>a</aside>", 13: "<aside>two</aside>"})
    assert [child.text for child in page] == ["A", "a", "One.", "two", "Two."]


def test_html_in_a_fragment_is_text():
    html = to_html(Document("register.yml", b"<div>\nList<T>\n</div>\n\n**A** <b>List<T></b>"), Nowhere())
    assert lxml.html.fromstring(html).text_content().split() == ["<div>", "List<T>", "</div>", "A", "<b>List<T></b>"]


def test_too_much_html_is_refused():
    with pytest.raises(InputError, match=r"design.md:1: .* HTML tags"):
        shown("<div>" * (RAW_TAGS + 1))


PIECES = [
    *["\n", "\n\n", " ", '"', "'", ">", "<", "`", "```\n", "# ", "- ", "[^a]", "[^a]: ", "<!--", "-->", "</div>"],
    *["<svg>", "</svg>", "<title>", "</title>", "<table>", "<a title='", "<script>run()</script>", "<style>"],
    *['<img src=x onerror="run()">', "<img src='//example.org/a'>", "[a](javascript:run())", '<wbr data-slot="0">'],
    *['<use href="//example.org/a#b"/>', '<rect fill="url(//example.org/a)"/>', '<p class="tr-good" id="__config">'],
    *['<rect style="fill:u\\72l(//example.org/a)"/>', '<iframe src="//example.org">', "[a](data:text/html,x)"],
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_no_document_runs_loads_or_poses_as_the_site(markdown):
    for element in shown(markdown).iter():
        assert element.tag not in ("script", "style", "iframe")
        for name, value in element.items():
            assert not name.startswith("on")
            assert name not in ("class", "id") or value not in ("tr-good", "__config")
            if name in ("src", "href", "fill", "style") and not (element.tag == "a" and value.startswith("#")):
                assert not any(word in value for word in ("example.org", "javascript:", "data:"))
