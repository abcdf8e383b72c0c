"""The examples in the pages for hosts run, each page's in order, and the manual's links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("KILN_BUILD", "build")).resolve()


def examples(page, language):
    return re.findall(f"```{language}\n(.*?)```", (SOURCE / "docs" / page).read_text(), re.DOTALL)


@pytest.mark.parametrize("page", ["embedding.md", "reload.md", "../README.md"])
def test_the_c_examples(page, tmp_path):
    blocks = examples(page, "c")
    functions = [block for block in blocks if re.match(r"static [^=;]*\(", block)]
    statements = [block for block in blocks if block not in functions]
    (tmp_path / "page.c").write_text("\n".join([
        '#include "check.h"', "#include <assert.h>", "#include <string.h>", *functions,
        "int main(void) {", *statements, "kiln_engine_destroy(engine); }",
    ]))
    subprocess.run(["cc", "-Wall", "-Werror", f"-I{SOURCE}/samples", f"-I{SOURCE}/api/include", "page.c",
                    BUILD / "libkiln.so", f"-Wl,-rpath,{BUILD}"], cwd=tmp_path, check=True)
    (tmp_path / "samples").symlink_to(SOURCE / "samples")
    assert subprocess.run(["./a.out"], cwd=tmp_path, timeout=60).returncode == 0


def test_the_first_example_is_also_c_plus_plus():
    program = "\n".join([
        "#include <kiln/kiln.h>", "#include <assert.h>", "#include <string.h>", "void check(kiln_error *);",
        "int main() {", examples("embedding.md", "c")[0], "}",
    ])
    subprocess.run(["c++", "-Wall", "-pedantic", "-Werror", "-fsyntax-only", f"-I{SOURCE}/api/include", "-xc++", "-"],
                   input=program, text=True, check=True)


@pytest.mark.parametrize("page", ["python.md", "../README.md"])
def test_the_python_examples(page):
    script = "\n".join(examples(page, "python"))
    environment = {**os.environ, "PYTHONPATH": str(BUILD / "api/python")}
    assert subprocess.run([sys.executable, "-Bc", script], env=environment, cwd=SOURCE, timeout=60).returncode == 0


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_every_link_leads_to_a_file_and_its_heading():
    broken = []
    for page in [*SOURCE.glob("*.md"), *SOURCE.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose(page)):
            target = page.parent / path if path else page
            if not target.exists() or anchor and anchor not in anchors(target):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []


def test_the_readme_links_to_every_page():
    readme = prose(SOURCE / "README.md")
    assert [page.name for page in SOURCE.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []
