"""Precision against threshold, as an SVG picture."""

from collections.abc import Iterable, Sequence

from ontokb.evaluate.report import Cut

_PRECISION, _KEPT = "#1f5fa8", "#b3590a"


def precision_plot(curve: Sequence[Cut]) -> str:
    band = [(c.threshold, c.precision.high) for c in curve]
    band += [(c.threshold, c.precision.low) for c in reversed(curve)]
    lines = {
        _PRECISION: [(cut.threshold, cut.precision.value) for cut in curve],
        _KEPT: [(cut.threshold, cut.kept) for cut in curve],
    }
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 420" '
        'font-family="sans-serif" font-size="13" text-anchor="middle">',
        "<title>Precision against threshold</title>",
        '<rect width="640" height="420" fill="white"/>',
        *(_grid(step / 5) for step in range(6)),
        f'<polygon points="{_points(band)}" fill="{_PRECISION}" opacity="0.15"/>',
        *(
            f'<polyline points="{_points(line)}" fill="none" stroke="{colour}" stroke-width="2"/>'
            for colour, line in lines.items()
        ),
        f'<text x="220" y="24" fill="{_PRECISION}">precision, with its 95% interval</text>',
        f'<text x="460" y="24" fill="{_KEPT}">share of triples kept</text>',
        '<text x="340" y="408">least confidence</text>',
        "</svg>\n",
    ]
    return "\n".join(parts)


def _place(x: float, y: float) -> tuple[float, float]:
    return round(60 + 560 * x, 1), round(360 - 320 * y, 1)


def _points(points: Iterable[tuple[float, float]]) -> str:
    return " ".join(f"{x},{y}" for x, y in (_place(*point) for point in points))


def _grid(tick: float) -> str:
    x, y = _place(tick, tick)
    return (
        f'<path d="M{x} 40V360M60 {y}H620" stroke="#ddd"/>'
        f'<text x="{x}" y="382">{tick:.1f}</text><text x="34" y="{y + 4}">{tick:.0%}</text>'
    )
