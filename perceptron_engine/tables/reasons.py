"""Why a table cannot be used."""

from collections.abc import Iterable

from perceptron_engine.base.reasons import Reason


class TableReason(Reason):
    MISSING = "{name} does not exist."
    FOLDER = "{name} is a folder, not a file."
    UNREADABLE = "{name} cannot be read. Check that you may open it and that no other program has locked it."
    TOO_LARGE = "{name} is larger than {megabytes} MB, the limit for a table."
    EMPTY = "{name} is empty."
    BINARY = "{name} is not a table. Save it as CSV or xlsx."
    DAMAGED_WORKBOOK = "{name} is a damaged workbook. Open it in a spreadsheet program and save it again."
    LOCKED_WORKBOOK = "{name} has a password or is damaged. Save it again without a password, or as CSV."
    OTHER_WORKBOOK = "{name} is an archive, but no workbook. Unpack it, or save the table as xlsx or CSV."
    LARGE_WORKBOOK = "{name} unpacks to more than {megabytes} MB, the limit. Save the table as CSV."
    LARGE_SHEET = (
        "{name}: sheet “{sheet}” reaches row {row:,} and column {column:,}, which is too large to load. "
        "Delete any stray cells far from the table, or copy the table to a new sheet."
    )
    UNCALCULATED = "{name}: formulas in “{sheet}” have no results from row {line}. Open and save it again."
    NO_SHEET = "{name} has no sheet “{sheet}”. Its sheets are: {sheets}."
    NO_SHEETS = "{name} is not a workbook, so it has no sheet “{sheet}”."
    ARFF_HEADER = "{name}: line {line} should be @attribute with a name and a type, or @data after those."
    ARFF_TYPE = "{name}: line {line} has the type “{kind}”. Use numeric, string, date or a list of values."
    ARFF_WEIGHT = "{name}: line {line} gives its row a weight. Remove the weights: rows count equally."
    UNKNOWN_ENCODING = "“{encoding}” is not a known text encoding."
    WRONG_ENCODING = "{name} is not {encoding} text throughout. Save it as UTF-8."
    BAD_SEPARATOR = "“{separator}” cannot separate cells. Use one character, such as a comma."
    LONG_LINE = "{name}: line {line} is too long to be a row of a table."
    OPEN_QUOTE = "{name}: a quotation mark on line {line} is not closed."
    TOO_MANY = (
        "{name} is past the limits: {points:,} rows, {features:,} features and {values:,} values in all."
    )
    NO_ROWS = "{name} has no rows of numbers. Each row needs at least one number and a label."
    UNEVEN = (
        "{name}: line {line} has {found} cells where {expected} were expected. "
        "Check the separator, and put quotation marks around cells that contain it."
    )
    BAD_DECIMAL = "The decimal mark is a point or a comma."
    BAD_PAIRS = "{name}: line {line} should be a label and then pairs like 3:0.5, as in a LIBSVM file."
    NO_COLUMN = "{name} has no column “{column}”. Its columns are: {columns}."
    SAME_NAME = "{name} has several columns called “{column}”. Give the column's number."
    COLUMN_TWICE = "{name}: column “{column}” is chosen twice. It can be one feature or the label."
    NOT_NUMERIC = "{name}: column “{column}” does not hold numbers, so it cannot be a feature."
    NOT_ONE_HOT = "{name}: columns “{column}” are not one 0/1 column for each class. Choose another label."
    NO_FEATURES = "{name} needs a column of numbers as a feature, besides the label “{column}”."
    MANY_CLASSES = "{name}: column “{column}” has over {most} different values. Choose another label."
    EMPTY_LABEL = "{name}: the label column “{column}” is empty."
    ONE_CLASS = "{name}: column “{column}” has only the class “{label}”. Add rows, or choose another label."
    CHOOSE_CLASSES = (
        "{name}: the label column “{column}” has {count} classes: {classes}. "
        "Choose the positive class, or another column."
    )
    NO_CLASS = "{name}: column “{column}” has no class “{label}”. Its classes are: {classes}."
    BOTH_SIDES = "{name}: the class “{label}” cannot be both positive and negative."
    ONE_SIDE = "{name}: choose at least one positive and one negative class from: {classes}."
    CLASSES_AND_SIDES = "Either list the classes, or name the positive and negative ones, but not both."
    FEW_CLASSES = "{name}: choose at least two classes from: {classes}."
    OVER_TEN_CLASSES = (
        "{name}: {count} classes are more than the 10 that can be trained together. "
        "Choose up to 10 of them, or set some against the others as two classes."
    )
    CLASS_LEFT_OUT = "{name}: every row of class “{label}” lacks a chosen number, the first on line {line}."

    # Questions
    WHICH_ENCODING = "{name} may be {encoding} text, but has too few words to tell. Choose its encoding."
    AMBIGUOUS_NUMBER = "{name}: “{text}” on line {line} is {whole} or {decimal}. Choose the decimal mark."
    WHICH_HEADER = "{name}: line {line} could be a header or a point. Choose whether there is a header."
    WHICH_LABEL = "{name}: the label could be any of the columns {columns}. Choose the label."
    REPEATED_LABEL = "{name} has several columns called “{column}”. Choose the label, or stack the tables."
    FIRST_TEN_CLASSES = (
        "{name}: the label column “{column}” has {count} classes, and 10 can be trained together. "
        "The first 10 are ticked. Tick others, make two classes of them, or choose another label."
    )
    STRAY_CLASS = "{name}: only line {line} has the class “{label}”. Correct it, or choose the classes."
    MAYBE_RECORDS = "{name}: {columns} may only number the rows, or date them. Choose the features."
    MAYBE_THE_LABEL = "{name}: the label seems to be given away by {columns}. Choose the features."
    MIXED_UNITS = "{name}: units are mixed in {columns}: {cells}. Use one unit, or choose other features."
    PARTLY_WORDS = "{name}: numbers are mixed with words in {columns}: {cells}. Choose the features."

    # Why a column is no feature
    ROW_NUMBERS = "Column “{column}” is not used: it numbers the rows."
    PART_OF_LABEL = "Column “{column}” is not used: it marks one of the classes."
    YEARS = "Column “{column}” is not used: it holds years."
    WORDS = "Column “{column}” is not used: it holds words or categories."
    BLANK = "Column “{column}” is not used: it is empty."


def listed(names: Iterable[str], most: int = 20) -> str:
    """Names for a message, cut short where they are long or many."""
    shown = [name if len(name) <= 40 else name[:40] + "…" for name in names]
    if len(shown) > most:
        shown = [*shown[:most], "…"]
    return ", ".join(shown)
