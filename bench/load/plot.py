"""The comparison as a bar chart in SVG."""

from typing import Final

_ROW: Final = 24
_LEFT: Final = 110
_LONGEST: Final = 400


def bar_chart(medians: dict[str, dict[str, float]]) -> str:
    scale = _LONGEST / max(value for group in medians.values() for value in group.values())
    parts, y = [], _ROW
    for title, group in medians.items():
        parts.append(f'<text x="10" y="{y}" font-weight="bold">CPU per move, {title}</text>')
        for name, value in group.items():
            y += _ROW
            width, colour = value * scale, "#1b7a4e" if name == "Samedeal" else "#9aa5ad"
            parts += [
                f'<text x="{_LEFT - 8}" y="{y}" text-anchor="end">{name}</text>',
                f'<rect x="{_LEFT}" y="{y - 13}" width="{width:.0f}" height="17" fill="{colour}"/>',
                f'<text x="{_LEFT + width + 6:.0f}" y="{y}">{value:.0f} µs</text>',
            ]
        y += _ROW * 3 // 2
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="580" height="{y - _ROW}"'
            ' font-family="sans-serif" font-size="13">',
            '<rect width="100%" height="100%" fill="white"/>',
            *parts,
            "</svg>\n",
        ]
    )
