"""Markdown, addresses and related lessons, without a build."""

import random
import re

import pytest

from hardwon.lessons.model import Lesson
from hardwon.site import markdown as renderer
from hardwon.site.body import excerpt, render_body
from hardwon.site.catalog import Catalog
from hardwon.site.links import Links
from hardwon.site.urls import slug

LINKS = Links("a/one.md", "a/one/", {"b/t w o.md": "b/t w o/", "a/x.png": "a/x.png", "index.md": ""})


def html(markdown):
    return render_body(markdown, "The title", LINKS.resolve).html


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("in <module>, Vec<T>", "in &lt;module&gt;, Vec&lt;T&gt;"),
        ("<details>\n**a**\n<!-- b -->", "&lt;details&gt;\n<strong>a</strong>\n&lt;!-- b --&gt;"),
        ("<https://example.com/a> <me@example.com>", '>https://example.com/a</a> <a href="mailto:me@'),
        ("```\n<b>&amp;\n```", ">&lt;b&gt;&amp;amp;\n<"),
        ("~~no~~", "<del>no</del>"),
        ("a[^n]\n\n[^n]: b", '<li id="fn-n">'),
        ("|a|\n|-:|\n|1|", 'style="text-align:right"'),
        ("- [x] done", 'type="checkbox"'),
        ("> [!CAUTION]\n> Hot", '<div class="admonition danger"><p class="admonition-title">Caution'),
        ('!!! md-header "Hi"\n    Text', '<div class="admonition note">'),
        ('!!! tip "Hi"\n\n    a\n\n    b\nc', ">Hi</p>\n<p>a</p>\n<p>b</p>\n</div><p>c</p>"),
        ('!!! tip ""\n\ta', '<div class="admonition tip">\n<p>a</p>'),
        ("1. a\n\n    ??? tip\n        !!! danger\n            b", "Danger</p>\n<p>b</p>\n</div></div></li>"),
        ("!!! tip\n    ```\n    !!! a\n      b\n    ```", ">!!! a\n  b\n</code>"),
        ("a\n\n    !!! Exception in b", ">!!! Exception in b\n</code>"),
        ("> a\n> > [!TIP]\n> > b\n\n[!c]", "<p>b</p>\n</div></blockquote><p>[!c]</p>"),
        ("!!! tip\n    ```\n    a:\n    \tb\tc\n    ```", ">a:\n\tb\tc\n</code>"),
        ("> q\n!!! tip\n    a", '</blockquote><div class="admonition tip">'),
        ("> [!NOTE]  \n> a", ">Note</p>\n<p>a</p>"),
        ("a [^a-z\nA-Z] b [^é\n中文字符]", "a [^a-z\nA-Z] b [^é\n中文字符]"),
        ("postgres://me:pw@db.example.com/x", "<p>postgres://me:pw@db.example.com/x</p>"),
        ("## A b\n## A b", 'id="a-b-1"'),
        ("## A\n## A 1\n## A", 'id="a-2"'),
        ("[![ok](https://example.com/b.svg)](https://example.com/)", ">ok</a>"),
        ("## 修复", 'id="修复"'),
        ("## \\_\\_config", 'id="config"'),
        ("# Another title", "<h2"),
        ("```sh fix\nls\n```", ">Fix</span>"),
        ("```python setup file=app.py\nimport os\n```", "<span>app.py</span></div>"),
        (
            '```jsx filename="pages/my fix.js" switcher\nlet a\n```',
            '"hw-code__caption"><span>pages/my fix.js<',
        ),
        ("```Python\nimport os\n```", '<span class="kn">import</span>'),
        ("```no-such-language\n<b>\n```", "&lt;b&gt;"),
        ("    indented <b>", "indented &lt;b&gt;"),
        ("[x](../b/t%20w%20o.md#fix)", 'href="../../b/t%20w%20o/#fix"'),
        ("[x](<../b/t w o>)", 'href="../../b/t%20w%20o/"'),
        ("[x](../)", 'href="../../"'),
        ("[x](gone.md)", '<a class="hw-dead"'),
        ("![x](./x.png)", '<img src="../../a/x.png"'),
        ("![x](gone.png)", "Missing image: x"),
        ("![x](https://example.com/x.png)", 'href="https://example.com/x.png"'),
    ],
)
def test_markdown(markdown, expected):
    assert expected in html(markdown)


@pytest.mark.parametrize(
    "markdown",
    [
        "[x](javascript:alert(1))",
        "[x](JaVa&#x09;Script:alert(1))",
        "<javascript:alert(1)>",
        "[x](data:text/html,hi)",
        "[x](data:image/png;base64,AAAA)",
        "[x](../../../outside.md)",
        "![x](//example.com/x.png)",
        "![x](///example.com/x.png)",
        "![x](HTTPS:example.com/x.png)",
        '<img src=x onerror="alert(1)">',
        "text\n{: onclick=alert(1) }",
    ],
)
def test_nothing_runs_or_loads(markdown):
    assert not re.search(r'<img|<[^>]* on\w+=|href="(?!//|HTTPS:)', html(markdown))


def test_a_heading_that_repeats_the_title_is_shown_once():
    assert html("# The `Title`\n\nText") == "<p>Text</p>\n"


def test_an_excerpt_is_the_first_prose():
    assert (
        excerpt("## Problem\n\n```\ncode\n```\n\nThe **[real](x.md)**\n`text`.\n\nMore") == "The real text."
    )


def test_slugs_are_safe_and_distinct():
    names = [
        "c",
        "C++",
        "C#",
        "数据库",
        "数据",
        "..",
        ".",
        "a/b",
        "a-b",
        "a b",
        "nul",
        "x" * 300,
        "x" * 301,
        "",
    ]
    slugs = [slug(name) for name in [*names, slug("C++")]]
    assert len(set(slugs)) == len(slugs)
    assert all(re.fullmatch(r"\w[\w-]{0,60}", one) and one != "nul" for one in slugs)
    assert slug("python") == "python"


def test_names_that_differ_in_letter_case_share_a_page():
    catalog = Catalog([Lesson("a", "A", "Go", tags=("Vet", "vet")), Lesson("b", "B", "go")])
    assert [len(group.lessons) for kind in ("domain", "tag") for group in catalog.groups[kind]] == [2, 1]
    assert slug("Go") == slug("go")


def test_related_lessons_are_declared_ones_then_the_nearest():
    lessons = [
        Lesson("me", "Me", "go", tags=("cgo",), leads_to=("next", "unpublished")),
        Lesson("same-domain", "A", "go"),
        Lesson("same-tag", "B", "go", tags=("cgo",)),
        Lesson("next", "C", "ruby"),
        Lesson("stranger", "D", "ruby"),
    ]
    related = [(one.label, one.lesson.id) for one in Catalog(lessons).related(lessons[0])]
    assert related == [("Can lead to", "next"), ("", "same-tag"), ("", "same-domain")]


@pytest.mark.parametrize("piece", ["# <b>\n", "- <b>\n", "*a*<b>", "|<b>|b|\n", "[a](<b>)"])
def test_a_page_with_too_much_markup_shows_its_source_as_text(monkeypatch, piece):
    monkeypatch.setattr(renderer, "MAX_TAGS", 300)
    few, many = (render_body("|a|b|\n|-|-|\n" + piece * count, "A", str).html for count in (9, 200))
    assert ("too much markup" in few, "too much markup" in many) == (False, True)
    assert many.count("&lt;b&gt;") == 200


@pytest.mark.parametrize("nested", [">" * 60 + " a", "".join(f"{'    ' * n}!!! tip\n" for n in range(60))])
def test_a_page_nested_too_deeply_shows_its_source(nested):
    assert "too much markup" in html(nested)


def test_many_lines_inside_deep_admonitions_show_their_source(monkeypatch):
    monkeypatch.setattr(renderer, "MAX_TAGS", 300)
    nested = "".join(f"{'    ' * n}!!! tip\n" for n in range(10))
    assert ["too much markup" in html(nested + "\n" * count) for count in (1, 100)] == [False, True]


def test_no_mixture_of_markup_loses_text_or_makes_a_tag_of_it():
    pieces = [*"<>&*`\n\t-", "\n\n", "    ", "> ", "<b", "<!--", "<?", "</", "!!! tip\n", "[!TIP]", "\ufdd3"]
    pieces += ["<script>", "<a:b>", "<x@example.com>", " onload=x", "# ", "\n```\n", "\n", "\\"]
    rng = random.Random(1)
    for _ in range(1500):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 10))) + "\nword"
        shown = html(text)
        assert "word" in shown, text
        assert "omitted" not in renderer.to_html(text), text
        assert not re.search(r"<(?:script|b|details)\b|<[^>]* onload=", shown), text
