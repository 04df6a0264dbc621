"""Reading each format. `at(N)` is written on line N, and `no()` where nothing may be read."""

import json
import re

import pytest

from support import write
from verify_claims._docs.page_reader import files_at, read_page, without
from verify_claims._errors import InputError

PAGES = {
    "fences.md": """
        ~~~py title="a.py"
        at(2)
        ~~~
        ````python
        text = '''
        ```
        '''
        at(8)
        ````
        ````markdown
        ```python
        no()
        ```
        ````
        ``` {.python .annotate}
        at(16)
        ```
        ```bash
        no()
        ```
        ```
        import os
        at(23)
        ```
        ```
        no()
        ```
        Inline ```python no()``` and `<!--`.
        ```Python{1,2}
        at(30)
    """,
    "containers.md": """
        === "Tab"

            !!! note

                ```python
                at(6)
                ```

        > ```python
        > if x:
        >     at(11)
        > ```

        1. ```python
           at(15)
           ```

        ````{tab-item} One
        ```{code-block} python
        :linenos:
        at(21)
        ```
        ````

            import os
            at(26)
    """,
    "skipped.md": """
        <!--
        ```python
        no()
        ```
        -->
        <!-- verify-claims: skip -->
        This is wrong:

        ```python
        no()
        ```
        ```python
        at(13)  # <!-- no comment
        ```
        <!-- never closed
        ```python
        at(17)
        ```
    """,
    "page.mdx": """
        import Tabs from '@theme/Tabs';

        <Tabs>
          <Tab title="a">
          ```python theme={null}
          at(6)
          ```
          </Tab>
        </Tabs>
        {/*
        ```python
        no()
        ```
        */}
        {/* verify-claims: skip */}
        ```python
        no()
        ```
    """,
    "transcript.md": """
        ```pycon
        >>> for x in y:
        ...     at(3)
        no()
        >>> at(5)
        ```

        >>> at(8)
        no()
    """,
    "output.md": """
        ```python
        print(at(2))
        >>> no()
        at(4)
        ```
        ```python
        print(at(7))
        >> [no(),
        no()]

        at(11)
        ```
        ```python
        Python 3.11.7 (main)
        >>> at(15)
        ```
        ```python
        x = at(18)
        >>> at(19)
        no()
        ```
    """,
    "page.rst": """
        .. note::

           .. code-block:: python
              :caption: no()

              at(6)

        .. code-block:: bash

           no()

        For example::

            at(14)

        >>> at(16)
        no()

        ..
           .. code:: python

              no()

        .. verify-claims: skip

        .. code:: python

           no()
    """,
    "program.py": "import os\n\nat(3)\n",
}


def lines_of(page):
    return [line for snippet in page.snippets if not snippet.skipped for line in snippet.lines]


@pytest.mark.parametrize("name", PAGES)
@pytest.mark.parametrize("saved", ["plain", "crlf with a mark", "utf-16"])
def test_every_snippet_is_read_at_its_own_line(tmp_path, name, saved):
    write(tmp_path, {name: PAGES[name]})
    text = (tmp_path / name).read_text()
    if saved != "plain":
        encoding = "utf-16" if saved == "utf-16" else "utf-8-sig"
        (tmp_path / name).write_bytes(text.replace("\n", "\r\n").encode(encoding))
    page = read_page(tmp_path / name)
    read = [
        (call, line.number) for line in lines_of(page) for call in re.findall(r"at\(\d+\)|no\(\)", line.text)
    ]
    assert read == [(f"at({number})", int(number)) for number in re.findall(r"at\((\d+)\)", text)]
    for snippet in page.snippets:
        compile(snippet.code, name, "exec")


def test_an_include_is_placed_in_the_file_that_it_comes_from(tmp_path):
    page = '```python\n--8<-- "code/a.py:two"\n--8<-- "code/a.py:1:1"\n```\n--8<-- "b.md"\n--8<-- "gone.md"\n'
    code = "one\n# --8<-- [start:two]\ntwo\n# --8<-- [end:two]\n"
    write(tmp_path, {"docs/a.md": page, "code/a.py": code, "docs/b.md": '```py\nthree\n```\n--8<-- "b.md"'})
    read = read_page(tmp_path / "docs/a.md")
    assert [(line.text, line.file.name, line.number) for line in lines_of(read)] == [
        ("two", "a.py", 3),
        ("one", "a.py", 1),
        ("three", "b.md", 2),
    ]
    assert [(problem.file.name, problem.line) for problem in read.problems] == [("b.md", 4), ("a.md", 6)]


def test_reference_directives_give_names_and_boxes_do_not(tmp_path):
    markdown = "::: tip\nText\n:::\n\n:::python\n\n::: a.B\n    options:\n      members:\n        - c\n"
    write(tmp_path, {"a.md": markdown, "a.rst": ".. currentmodule:: a\n\n.. autoclass:: B\n"})
    assert [(line.text, line.number) for line in lines_of(read_page(tmp_path / "a.md"))] == [
        ("a.B", 7),
        ("a.B.c", 10),
    ]
    assert [(line.text, line.number) for line in lines_of(read_page(tmp_path / "a.rst"))] == [("a.B", 3)]


def test_a_notebook_has_its_magics_and_shell_lines_blanked(tmp_path):
    sources = [
        "%%bash\nls",
        ["%pip install x\n", "if a:\n", "    files = !ls\n", "%time b()"],
        "%%time\nc = (1\n% 2)",
    ]
    cells = [{"cell_type": "code", "source": source} for source in sources]
    cells.append({"cell_type": "markdown", "source": "```python\nd\n```"})
    write(tmp_path, {"a.ipynb": json.dumps({"cells": cells})})
    snippets = read_page(tmp_path / "a.ipynb").snippets
    assert [(part.lines[0].cell, part.code) for part in snippets] == [
        (1, "...\nif a:\n    files = ...\nb()"),
        (2, "\nc = (1\n% 2)"),
        (3, "d"),
    ]


def test_a_transcript_that_shows_an_exception_means_it(tmp_path):
    write(tmp_path, {"a.md": "```python\n>>> good()\n>>> bad()\nTraceback (most recent call last):\n```"})
    assert read_page(tmp_path / "a.md").snippets[0].skipped_lines == [2]


def test_folders_and_globs_find_pages_but_no_environment(tmp_path):
    names = ["a.md", "old/b.rst", "c.png", ".hidden/d.md", "env/pyvenv.cfg", "env/e.py"]
    write(tmp_path / "docs", dict.fromkeys(names, ""))
    found = files_at("docs", tmp_path)
    assert [file.name for file in found] == ["a.md", "b.rst"]
    assert [file.name for file in files_at("docs/**/*.rst", tmp_path)] == ["b.rst"]
    assert [file.name for file in without(found * 2, ["docs/old/"], tmp_path)] == ["a.md"]
    with pytest.raises(InputError, match='Did you mean "docs"'):
        files_at("doc", tmp_path)
