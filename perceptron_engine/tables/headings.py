"""What a heading says about its column. It settles what the cells alone would leave in doubt."""

import re
from enum import Enum


class Heading(Enum):
    LABEL = r"label|class|target|species|category|outcome|diagnosis|类别|标签|分类|类"
    ID = r"(.*[ _.-])?id|(?-i:.*[a-z](Id|ID))|.*(编号|序号|学号|行号)|unnamed: ?0|rownames?"
    COUNTER = (
        r"#|№|n[or°º]\.?|s/n|s\.? ?no\.?|idx|index|num|obs|样本|索引|.*(number|code|号)|"
        r"(row|sample|example|point|case|serial|record)([ _]?(no\.?|#))?"
    )
    SUBSCRIPT = r"[ikn]"
    YEAR = r"year|yr|年|年份|年度"
    REMARK = r"(remark|note|comment)s?|备注|说明"
    COORDINATE = r"x(_?\d+|[₀-₉]+)?"


_ANY = re.compile("|".join(f"(?P<{kind.name}>{kind.value})" for kind in Heading), re.IGNORECASE)


def heading_kind(heading: str | None) -> Heading | None:
    found = _ANY.fullmatch(heading or "")
    return Heading[found.lastgroup] if found and found.lastgroup else None
