import os

import pytest

from perceptron_app.shell.runtime import reach_fcitx


@pytest.mark.parametrize(
    ("desktop", "modules"),
    [
        ({"QT_IM_MODULE": "fcitx"}, "fcitx;ibus"),
        ({"QT_IM_MODULES": "wayland;fcitx", "QT_IM_MODULE": "xim"}, "wayland;fcitx;ibus"),
        ({"XMODIFIERS": "@im=fcitx"}, "wayland;fcitx;ibus"),
    ],
)
def test_fcitx_is_reached_through_ibus(monkeypatch, desktop, modules):
    monkeypatch.setattr(os, "environ", dict(desktop))
    reach_fcitx()
    assert os.environ == desktop | {"QT_IM_MODULES": modules, "IBUS_USE_PORTAL": "1"}


@pytest.mark.parametrize("desktop", [{}, {"QT_IM_MODULE": "ibus", "XMODIFIERS": "@im=fcitx"}])
def test_other_input_methods_are_left_alone(monkeypatch, desktop):
    monkeypatch.setattr(os, "environ", dict(desktop))
    reach_fcitx()
    assert os.environ == desktop
