"""Why answers cannot be marked."""

from perceptron_engine.base.reasons import Reason

MAX_POINTS, MAX_FEATURES = 200, 64
MAX_STEPS = 1_000
MAX_MEGABYTES = 5
MAX_FILES = 10_000
MAX_PICTURE_MEGABYTES = 100
MAX_ZIP_MEGABYTES, MAX_UNPACKED_MEGABYTES = 2_000, 4_000


class AnswerReason(Reason):
    LARGE_PROBLEM = "Marking takes up to 200 points and 64 features. Choose a smaller problem."
    LARGE_FILE = "{name} is larger than 5 MB, the limit for a table of answers."
    MANY_ROWS = "{name} has over 1,000 rows for one student, the limit for marking."
    MANY_FILES = "{name} holds over 10,000 files, the limit for marking. Choose the folder with the answers."
    NO_FILES = "{name} holds no files."
    LARGE_PICTURE = "{name} is larger than 100 MB, the limit for a photo or a document."
    LARGE_ZIP = "{name} is larger than 2 GB, or unpacks to more than 4 GB. Unpack it, and choose the folder."
    DAMAGED_ZIP = "{name} is not a whole zip file. Download it again."
    NOT_UNPACKED = "{name} cannot be unpacked: it is damaged, has a password or is packed in an unusual way."
    HAS_CHANGED = "{name} has changed since it was marked. Mark it again."
    BY_EYE = "{name} is a photo or a document, to be marked by eye."
    NO_TABLE = "{name} holds no table of answers. Its columns should be: {columns}."
    COLUMNS_MISSING = "{name} has no column {missing}. Its columns should be: {columns}."
    COLUMN_TWICE = "{name} has more than one column for {column}. Keep the one with the new values."
    EXTRA_COLUMN = "{name} has a column “{column}” that this problem lacks. Its columns should be: {columns}."
    NEEDS_HEADER = "{name}: the columns of line {line} are unclear. Head the table with: {columns}."
    UNEVEN = "{name}: line {line} has {found} cells where {expected} were expected."
    OTHER_SEPARATOR = "{name}: line {line} has {found} numbers in one cell. Part them as in the other lines."
    NOT_A_NUMBER = "{name}: “{text}” on line {line} is not a number. Write it like 2, -0.5 or 1/3."
    UNCLEAR_COMMA = "{name}: “{text}” on line {line} could be one number or two. Write it like 1000 or 1.05."
    DATE = (
        "{name}: “{text}” on line {line} is a date. A spreadsheet turns a fraction like 1/3 into one. "
        "Type it as =1/3 or 0 1/3."
    )
    VECTOR_LENGTH = "{name}: “{text}” on line {line} should hold {expected} numbers."
    NO_SUCH_POINT = "{name}: “{text}” on line {line} is none of the points, which count from 1 to {count}."
    NO_POINT = "{name}: line {line} changes the weights but names no point."
    FROM_ZERO = "{name} numbers the points from 0. They count from 1 to {count}, so add 1 to each."
    ONE_POINT = "{name}: line {line} names several points, and this rule corrects one at a time."
    NO_SUCH_CLASS = "{name}: “{text}” on line {line} is none of the classes: {classes}."
    NO_STUDENT = "{name} names no student of the set, in its name or in a column “student”."
    UNKNOWN_STUDENT = "The set has no student “{id}”."
    WHICH_STUDENT = "{name} could belong to {first} or to {second}. Name it after one student."
    CELLS_DISAGREE = "These rows have the number of {first}, but the name of {second}."
    TWO_STUDENTS = "{name} is named after {named}, but its cells say {written}. It was marked by its cells."
    NOT_COUNTED = (
        "{name} is named after {named}, but its cells say {written}, whose own file counts. "
        "This one earns nothing."
    )
    OTHER_ACCOUNT = "{name} comes from another account than that of {student}, whose own file counts."
    TABLE_ALONE = "The table alone would earn {percent}%."
    ATTEMPT = "This is attempt {number} of {count}."
    ALSO_HANDED_IN = "Also handed in: {files}."
    SCORE_TYPED = "The score was typed."
    NO_GRADE = "Type a score from 0 to {most}."
    NO_SCORE = "A score is from 0 to 1."
    NOT_READ = "These lines hold numbers that were not marked: {lines}."
    SHEETS_NOT_READ = "These sheets of the workbook hold numbers that were not marked: {sheets}."
    NO_SET = "This option is for a saved set of homework."
