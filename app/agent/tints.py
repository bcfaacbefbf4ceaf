"""What "more red" and "less blue" do to a colour."""

from app.colour.space import Triple, decode, encode, mix, to_hex, to_light, with_peak

NOTICEABLE = 0.02


def toward(colour: str, tint: str, share: float) -> str:
    own = _encoded(colour)
    return _as_bright_as(own, mix(own, with_peak(_encoded(tint), max(own)), share))


def away_from(colour: str, tint: str, share: float) -> str:
    """A colour that has none of the tint in it stays as it is."""
    own, unwanted = _encoded(colour), with_peak(_encoded(tint), 1)
    held = min((mine / theirs for mine, theirs in zip(own, unwanted, strict=True) if theirs > 0.1), default=0)
    red, green, blue = (
        max(0, mine - share * held * theirs) for mine, theirs in zip(own, unwanted, strict=True)
    )
    left = with_peak((red, green, blue), max(own))
    if held > NOTICEABLE and all(abs(new - old) < NOTICEABLE for new, old in zip(left, own, strict=True)):
        left = mix(own, (max(own),) * 3, share)  # it is nothing but the tint, so it can only pale
    return _as_bright_as(own, left)


def _encoded(colour: str) -> Triple:
    red, green, blue = map(encode, to_light(colour))
    return red, green, blue


def _as_bright_as(own: Triple, tinted: Triple) -> str:
    red, green, blue = map(decode, with_peak(tinted, max(own)))
    return to_hex((red, green, blue))
