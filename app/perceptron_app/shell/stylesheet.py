"""Gives Qt's own widgets the look of a `Style`."""

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from perceptron_app.theme import LIGHT, Style
from perceptron_resources import tick_path


def apply_style(window: QWidget, style: Style) -> None:
    c, role = style.colours, QPalette.ColorRole
    palette = QPalette(QColor(c.paper), QColor(c.backdrop))
    for colour, roles in (
        (c.ink, (role.WindowText, role.Text, role.ButtonText, role.HighlightedText, role.ToolTipText)),
        (c.paper, (role.Base, role.AlternateBase, role.ToolTipBase)),
        (c.highlight, (role.Highlight,)),
        (c.faint, (role.PlaceholderText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    QApplication.setPalette(palette)
    QApplication.setFont(style.font())
    window.setStyleSheet(style_sheet(style))


def style_sheet(style: Style) -> str:
    c, px = style.colours, style.px
    box = f"border: 1px solid {c.border}; border-radius: {px(6)}px; background: {c.paper};"
    return f"""
    * {{ color: {c.ink}; font-size: {px(15)}px; }}
    *:disabled {{ color: {c.faint}; }}
    QMainWindow, QDialog {{ background: {c.backdrop}; }}
    QMenuBar, #header {{ background: {c.paper}; }}
    QMenuBar {{ font-size: {px(14)}px; }}
    QMenuBar::item {{ padding: {px(2)}px {px(10)}px; background: transparent; }}
    QMenuBar::item:selected, QMenu::item:selected {{ background: {c.highlight}; }}
    #header {{ border-bottom: 1px solid {c.border}; }}
    #box, QMenu, QToolTip {{ {box} }}
    QMenu {{ border-radius: 0; padding: {px(4)}px; }}
    QMenu::item {{ padding: {px(4)}px {px(20)}px {px(4)}px {px(10)}px; }}
    #notice {{ {box} border: 2px solid {c.ink}; background: {c.highlight}; }}
    #quiet {{ color: {c.quiet}; }}
    #problem {{ color: {c.negative}; }}
    #heading, #verdict {{ font-weight: bold; }}
    QPushButton {{ {box} padding: {px(3)}px {px(9)}px; min-height: {px(22)}px; outline: none; }}
    QPushButton::menu-indicator {{ image: none; width: 0; }}
    QPushButton:hover {{ border-color: {c.faint}; }}
    QPushButton:disabled {{ background: {c.backdrop}; }}
    QPushButton:checked, QPushButton:pressed {{ border-color: {c.positive}; background: {c.positive_side}; }}
    QPushButton#primary {{ background: {c.ink}; border-color: {c.ink}; color: {c.paper}; }}
    QPushButton#primary:disabled {{ background: {c.backdrop}; border-color: {c.border}; color: {c.faint}; }}
    QLineEdit, QPlainTextEdit, QListWidget {{ {box} padding: {px(2)}px {px(5)}px; }}
    QLineEdit:disabled {{ background: {c.backdrop}; }}
    QLineEdit[wrong="true"] {{ border: 2px solid {c.negative}; }}
    QPushButton:focus, QPushButton#primary:focus, QLineEdit:focus, QPlainTextEdit:focus, QListWidget:focus,
    QTableView:focus {{ border: 2px solid {c.weights}; }}
    AnswerField[wrong="true"]:focus {{ border-color: {c.negative}; }}
    QPushButton:focus {{ padding: {px(3) - 1}px {px(9) - 1}px; }}
    QCheckBox::indicator, QListWidget::indicator {{ width: {px(14)}px; height: {px(14)}px;
        background: {c.paper}; border: {px(2)}px solid {c.faint}; border-radius: {px(3)}px; }}
    QCheckBox::indicator:checked, QListWidget::indicator:checked {{ background: {LIGHT.positive};
        border-color: {LIGHT.positive}; image: url("{tick_path().as_posix()}"); }}
    QCheckBox::indicator:disabled {{ border-color: {c.border}; }}
    QCheckBox:focus, QSlider:focus {{ background: {c.highlight}; }}
    QTabBar {{ outline: none; }}
    QTabBar::tab {{ color: {c.quiet}; background: transparent; padding: {px(6)}px {px(8)}px;
                    border-bottom: {px(3)}px solid transparent; }}
    QTabBar::tab:selected {{ color: {c.ink}; border-bottom-color: {c.positive}; }}
    QTabBar::tab:selected:focus {{ background: {c.highlight}; }}
    QTableView {{ border: 2px solid {c.paper}; background: {c.paper}; outline: none;
                  selection-background-color: {c.highlight}; selection-color: {c.ink}; }}
    QTableView QLineEdit {{ border-radius: 0; padding: 0; }}
    QHeaderView, QTableCornerButton::section {{ background: {c.paper}; border: none; }}
    QHeaderView::section {{ color: {c.quiet}; background: {c.paper}; border: none; padding: {px(2)}px 4px; }}
    QHeaderView::section:horizontal {{ border-bottom: 1px solid {c.border}; }}
    QScrollArea, QScrollArea > QWidget > QWidget {{ border: none; background: transparent; }}
    QScrollBar {{ background: transparent; border: none; }}
    QScrollBar:vertical {{ width: {px(12)}px; }}
    QScrollBar:horizontal {{ height: {px(12)}px; }}
    QScrollBar::handle {{ background: {c.border}; border-radius: {px(4)}px; margin: 2px;
                          min-height: {px(24)}px; min-width: {px(8)}px; }}
    QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
    QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
    QSlider {{ min-height: {px(22)}px; }}
    QSlider::groove {{ height: {px(6)}px; background: {c.border}; border-radius: {px(3)}px; }}
    QSlider::handle {{ width: {px(18)}px; margin: -{px(6)}px 0; background: {c.ink};
                       border-radius: {px(18) // 2 - 1}px; }}
    QProgressBar {{ {box} max-height: {px(10)}px; border-radius: 0; }}
    QProgressBar::chunk {{ background: {c.positive}; }}
    QSplitter::handle {{ background: transparent; }}
    """
