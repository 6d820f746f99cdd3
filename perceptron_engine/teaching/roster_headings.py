"""What the words over a roster's columns mean, and which lines are not about a student."""

import re
from enum import Enum, auto

from perceptron_engine.tables.cells import word_key


class Heading(Enum):
    NUMBER = auto()
    OTHER_NUMBER = auto()
    """Serves only where there is no student number."""
    NAME = auto()
    PART_OF_NAME = auto()
    UNUSED = auto()
    """Could be taken for a student number or a name, and is neither."""


_PATTERNS = {
    Heading.NUMBER: (
        r"(student|candidate|matric\w*|roll|reg\w*|sisuser|university)(id|no|nr|num|number|code)(number|no)?"
        r"|idnumber|sid|(学生)?[学學][号號]|学工号|学籍号|考号|准考证号|学生编号|"
        r"学籍番号|学生番号|학번|matrikel(nummer|nr)"
    ),
    Heading.OTHER_NUMBER: r"id|uid|userid|netid|username|number|no|nr|n°|№|#|序号|编号|座号|番号|번호|номер",
    Heading.NAME: (
        r"(students?|full|pupil)?names?|students?|pupils?|(学生|學生|中文)?(姓名|名字)|学生|學生"
        r"|氏名|名前|이름|성명|фио|студент|nombre|nome|naam|الاسم"
    ),
    Heading.PART_OF_NAME: (
        r"(first|given|middle|last|family|sur|fore)names?|first|last|姓|名|vorname|nachname|nom|prénom"
        r"|apellidos?|имя|фамилия|отчество"
    ),
    Heading.UNUSED: (
        r"(tele)?phone\w*|tel|mobile\w*|e?mail(address)?|(联系)?(电话|手机)号?码?|身份证号?码?|邮箱"
    ),
}
_ASIDE = re.compile(r"[(（].*[)）]")
_PUNCTUATION = re.compile(r"[._:：*'’-]")
_TITLE = re.compile(
    r"roster|\blist\b|\bclass\b|\bcourse\b|\bsemester\b|\bexported\b|名单|名單|名册|名簿|课程|学期|班级|^(#|//)",
    re.IGNORECASE,
)
_FOOTER = re.compile(
    r"(total|signature|printed|generated|exported)\b|(count|average|date)\s*(:|\d|$)|page \d"
    r"|合计|总计|总人数|人数|共\s*\d|.*签[名字]|(打印|导出)?(日期|时间)|备注|制表",
    re.IGNORECASE,
)
_TEST_ACCOUNT = re.compile(
    r"student,? test|test,? student|.*_previewuser\b.*|(学生,? ?测试|测试,? ?学生)", re.IGNORECASE
)


def heading_of(cell: str) -> Heading | None:
    """Also reads a heading in two languages, like "学号/Student ID"."""
    for part in _ASIDE.sub("", cell).split("/"):
        key = _PUNCTUATION.sub("", word_key(part))
        for heading, pattern in _PATTERNS.items():
            if re.fullmatch(pattern, key):
                return heading
    return None


def is_title(text: str) -> bool:
    return bool(_TITLE.search(text))


def is_test_account(name: str) -> bool:
    """What Canvas and Blackboard add when a teacher views the course as a student."""
    return bool(_TEST_ACCOUNT.fullmatch(name))


def is_about_columns(text: str) -> bool:
    """A cell of the rows that a gradebook has under its header."""
    return text.casefold() in ("points possible", "manual posting", "muted")


def is_footer(text: str) -> bool:
    return bool(_FOOTER.match(text))
