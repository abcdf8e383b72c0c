"""Draws ratios as an SVG bar chart on a logarithmic scale."""

from math import log2

LEFT, PER_DOUBLING, ROW = 230, 110, 20


def bars(ratios, caption):
    height = ROW * (len(ratios) + 2)
    width = LEFT + 60 + PER_DOUBLING * max(2, log2(max(ratios.values())))
    parts = [f'<rect width="{width:.0f}" height="{height}" fill="white"/>']
    for row, (name, ratio) in enumerate(sorted(ratios.items(), key=lambda item: -item[1])):
        y, length = ROW * row + 8, PER_DOUBLING * log2(ratio)
        colour = "#c8552b" if ratio >= 1 else "#888"
        parts += [
            f'<text x="8" y="{y + 12}">{name}</text>',
            f'<rect x="{LEFT + min(length, 0):.0f}" y="{y}" width="{abs(length):.0f}" height="15" '
            f'fill="{colour}"/>',
            f'<text x="{LEFT + max(length, 0) + 6:.0f}" y="{y + 12}">{ratio:.2f}</text>',
        ]
    parts += [
        f'<path d="M{LEFT} 4V{height - 28}" stroke="black"/>',
        f'<text x="{LEFT}" y="{height - 10}" text-anchor="middle">{caption}</text>',
    ]
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height}" '
    return "\n".join([opening + 'font-family="sans-serif" font-size="13">', *parts, "</svg>\n"])
