"""Writes project.yml and the docs' table from the declarations of the variables."""

import re
from pathlib import Path

from spacy_xling.workflow.variable_help import docs_table, project_yml

ROOT = Path(__file__).parent.parent
TABLE = re.compile(r"(?<=<!-- table: variables -->\n).*?(?=\n<!-- end -->)", re.DOTALL)

if __name__ == "__main__":
    (ROOT / "project.yml").write_text(project_yml(), encoding="utf-8")
    page = ROOT / "docs/workflow.md"
    text = TABLE.sub(lambda _: docs_table(), page.read_text(encoding="utf-8"))
    page.write_text(text, encoding="utf-8")
