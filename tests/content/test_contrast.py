import pytest

from perceptron_app.theme import DARK, LIGHT


def luminance(colour):
    channels = (int(colour[start : start + 2], 16) / 255 for start in (1, 3, 5))
    linear = (value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4 for value in channels)
    return sum(weight * value for weight, value in zip((0.2126, 0.7152, 0.0722), linear, strict=True))


@pytest.mark.parametrize("palette", [LIGHT, DARK])
@pytest.mark.parametrize("text", ["ink", "quiet", "faint", "positive", "negative", "weights", "proof"])
def test_text_has_a_contrast_of_at_least_4_5_on_every_ground(palette, text):
    for ground in ("paper", "backdrop", "positive_side", "negative_side", "highlight"):
        dark, light = sorted(luminance(getattr(palette, role)) for role in (text, ground))
        assert (light + 0.05) / (dark + 0.05) >= 4.5, ground
