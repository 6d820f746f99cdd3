"""Gives Qt's own widgets the look of a `Style`."""

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from perceptron_app.controls.tabs import TAB_GAP
from perceptron_app.theme import LIGHT, Style, mixed
from perceptron_resources import tick_path


def apply_style(window: QWidget, style: Style) -> None:
    c, role = style.colours, QPalette.ColorRole
    palette = QPalette(QColor(c.paper), QColor(c.paper))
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
    hairline = mixed(c.border, c.paper, 0.6)
    box = f"border: 1px solid {c.border}; border-radius: {px(8)}px; background: {c.paper};"
    return f"""
    * {{ color: {c.ink}; font-size: {px(15)}px; }}
    *:disabled {{ color: {c.faint}; }}
    QMainWindow, QDialog, QMenuBar {{ background: {c.paper}; }}
    QMenuBar {{ font-size: {px(13)}px; color: {c.quiet}; padding-left: {px(6)}px; }}
    QMenuBar::item {{ padding: {px(2)}px {px(10)}px; background: transparent; }}
    QMenuBar::item:selected, QMenu::item:selected {{ background: {c.chosen}; border-radius: {px(5)}px; }}
    #header, #tabs {{ background: {c.paper}; border: none; border-bottom: 1px solid {hairline}; }}
    #header #tabs {{ border: none; background: none; }}
    #box, #popup, QMenu, QToolTip {{ {box} }}
    QMenu, QToolTip {{ border-radius: 0; padding: {px(5)}px; }}
    QMenu::item {{ padding: {px(5)}px {px(22)}px {px(5)}px {px(10)}px; }}
    QMenu::separator {{ height: 1px; background: {hairline}; margin: {px(4)}px {px(8)}px; }}
    #popup {{ border-radius: 0; }}
    #notice {{ border-radius: {px(8)}px; background: {c.highlight}; }}
    #quiet {{ color: {c.quiet}; }}
    #problem {{ color: {c.negative}; }}
    #heading {{ font-weight: bold; }}
    #title {{ font-weight: bold; font-size: {px(21)}px; }}
    QPushButton {{ background: {c.backdrop}; border: 2px solid transparent; border-radius: {px(8)}px;
                   padding: {px(3)}px {px(10)}px; min-height: {px(22)}px; outline: none; }}
    QPushButton[drops="true"] {{ text-align: left; padding-right: 0; }}
    QPushButton::menu-indicator {{ image: none; width: 0; }}
    QPushButton#strong, QPushButton#primary, QPushButton#link {{ font-weight: bold; }}
    QPushButton#icon, QPushButton#link, QPushButton#tab, QPushButton#plain {{ background: transparent; }}
    QPushButton#icon {{ padding: 0; min-height: {px(36) - 4}px; }}
    QPushButton#strong {{ min-height: {px(24)}px; }}
    QPushButton#choice {{ padding-left: 0; padding-right: 0; font-size: {px(14)}px; }}
    QPushButton[main="true"] {{ min-height: {px(30)}px; min-width: {px(72)}px; font-size: {px(16)}px; }}
    QPushButton#link {{ color: {c.positive}; padding: {px(2)}px 0; }}
    QPushButton#tab {{ color: {c.quiet}; padding-left: 0; }}
    QPushButton:hover, QPushButton#icon:hover, QPushButton#plain:hover {{ background: {c.hovered}; }}
    QPushButton:checked, QPushButton:pressed, QPushButton#icon:checked {{
        background: {mixed(c.positive, c.paper, 0.16)}; }}
    QPushButton#primary {{ background: {c.ink}; color: {c.paper}; }}
    QPushButton#primary:hover {{ background: {c.quiet}; }}
    QPushButton#primary:disabled {{ background: {c.backdrop}; color: {c.faint}; }}
    QPushButton#link:disabled {{ color: {c.faint}; }}
    QLineEdit, QPlainTextEdit, QListWidget {{ {box} padding: {px(4)}px {px(7)}px; }}
    QListWidget#found {{ border: none; padding: 0; outline: none; }}
    QLineEdit:disabled {{ background: {c.backdrop}; }}
    QLineEdit#bare {{ border: 2px solid transparent; padding: 0 1px; background: transparent; }}
    QLineEdit#bare:hover {{ background: {c.backdrop}; }}
    QLineEdit[wrong="true"] {{ border: 2px solid {c.negative}; }}
    QPushButton:focus, QLineEdit:focus, QLineEdit#bare:focus, QPlainTextEdit:focus, QListWidget:focus,
    QTableView:focus {{ border: 2px solid {c.weights}; }}
    AnswerField[wrong="true"]:focus {{ border-color: {c.negative}; }}
    QCheckBox::indicator, QListWidget::indicator {{ width: {px(14)}px; height: {px(14)}px;
        background: {c.paper}; border: {px(1.5)}px solid {c.faint}; border-radius: {px(4)}px; }}
    QCheckBox::indicator:checked, QListWidget::indicator:checked {{ background: {LIGHT.positive};
        border-color: {LIGHT.positive}; image: url("{tick_path().as_posix()}"); }}
    QCheckBox::indicator:disabled {{ border-color: {c.border}; }}
    QCheckBox:focus, QSlider:focus {{ background: {c.highlight}; }}
    QTabBar {{ outline: none; }}
    QTabBar::tab {{ color: {c.quiet}; background: transparent; padding: {px(8)}px 0;
                    margin-right: {px(TAB_GAP)}px; border-bottom: {px(2)}px solid transparent; }}
    QTabBar::tab:selected {{ color: {c.ink}; border-bottom-color: {c.ink}; }}
    QTabBar::tab:hover {{ color: {c.ink}; }}
    #header QTabBar::tab {{ padding: {px(10)}px 0 {px(12)}px 0; }}
    QTabBar::tab:selected:focus {{ background: {c.highlight}; }}
    QTableView {{ border: 2px solid {c.paper}; background: {c.paper}; outline: none;
                  selection-background-color: {c.highlight}; selection-color: {c.ink}; }}
    QTableView QLineEdit {{ border-radius: 0; padding: 0; }}
    QHeaderView, QTableCornerButton::section {{ background: {c.paper}; border: none; }}
    QHeaderView::section {{ color: {c.quiet}; background: {c.paper}; border: none; padding: {px(2)}px 4px; }}
    QScrollArea, QScrollArea > QWidget > QWidget {{ border: none; background: transparent; }}
    QScrollBar {{ background: transparent; border: none; }}
    QAbstractScrollArea::corner {{ background: transparent; border: none; }}
    QScrollBar:vertical {{ width: {px(12)}px; }}
    QScrollBar:horizontal {{ height: {px(12)}px; }}
    QScrollBar::handle {{ background: {c.border}; border-radius: {px(4)}px; margin: 2px;
                          min-height: {px(24)}px; min-width: {px(8)}px; }}
    QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
    QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
    QSlider {{ min-height: {px(22)}px; }}
    QSlider::groove {{ height: {px(4)}px; background: {c.border}; border-radius: {px(4) // 2}px; }}
    QSlider::sub-page {{ background: {c.ink}; border-radius: {px(4) // 2}px; }}
    QSlider::handle {{ width: {2 * px(7)}px; margin: -{px(7) + px(2) - px(4) // 2}px 0; background: {c.paper};
                       border: {px(2)}px solid {c.ink}; border-radius: {px(7) + px(2) - 1}px; }}
    QSlider::sub-page:disabled, QSlider#timeline::sub-page {{ background: {c.border}; }}
    QSlider::handle:disabled {{ border-color: {c.border}; }}
    QSlider#timeline::handle {{ background: {c.ink}; }}
    QProgressBar {{ {box} max-height: {px(10)}px; border-radius: 0; }}
    QProgressBar::chunk {{ background: {c.positive}; }}
    QSplitter::handle {{ background: transparent; }}
    """
