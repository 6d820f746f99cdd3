"""What a heading says about its column. It is evidence beside the cells, which have to agree."""

import re
from enum import Enum

from .cells import word_key
from .table import Table


class Heading(Enum):
    LABEL = r"label|class|target|species|category|outcome|diagnosis|survived|类别|标签|分类|类"
    LETTER = r"[yd]"
    """The textbooks' names for a label."""
    ID = r"(.*[ _.-])?id|(?-i:.*[a-z](Id|ID))|.*(编号|序号|学号|行号)|unnamed: ?0|rownames?"
    COUNTER = (
        r"#|№|n[or°º]\.?|s/n|s\.? ?no\.?|idx|index|num|obs|样本|索引|.*(number|code|号)|"
        r"(row|sample|example|point|case|serial|record)([ _]?(no\.?|#))?"
    )
    PERSON = r"subj(ect)?|participant|patient|student|person|individual|被试|患者|学生"
    SUBSCRIPT = r"[ikn]"
    YEAR = r"year|yr|年|年份|年度"
    DATE = r"(.*[ _.-])?date|.*日期"
    REMARK = r"(remark|note|comment)s?|备注|说明"
    COORDINATE = r"x(_?\d+|[₀-₉]+)?"


_HEADING = re.compile("|".join(f"(?P<{kind.name}>{kind.value})" for kind in Heading), re.IGNORECASE)


def heading_kind(heading: str | None) -> Heading | None:
    found = _HEADING.fullmatch(heading or "")
    return Heading[found.lastgroup] if found and found.lastgroup else None


def heading_kinds(table: Table) -> list[Heading | None]:
    """The kind of each column's heading, in the company of the others."""
    headings = [column.heading or "" for column in table.columns]
    names = list(map(word_key, headings))
    kinds = [
        heading_kind(heading) or heading_kind(name) for heading, name in zip(headings, names, strict=True)
    ]
    for index, name in enumerate(names):
        if (name == "y" and "x" in names) or (name == "d" and "c" in names):
            kinds[index] = None  # The next letter is one more coordinate.
    if headings[0] == "X" and "Y" not in headings:
        kinds[0] = None  # R gives this name to its row names.
    return kinds
