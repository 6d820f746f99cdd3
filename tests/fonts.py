import pytest

from perceptron_app.shell.preferences import has_chinese_font


def need_chinese_font():
    """Every other character comes from the shipped typefaces."""
    if not has_chinese_font():
        pytest.skip("needs a Chinese font, such as Noto Sans CJK")
