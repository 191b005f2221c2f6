"""Names beside the points of a plot, placed so that none covers another, a point or a curve."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from AnyQt.QtCore import QLineF, QPointF, QRectF, QSizeF

_DISTANCES = (12, 24, 38, 56, 78, 104)
_ANGLES = (0, -35, 35, 180, -90, 90, -145, 145, -60, 60, -120, 120, -18, 18, -162, 162)
_POINT_RADIUS = 8


def place_labels(
    labels: Sequence[tuple[QPointF, QSizeF]], points: Sequence[QPointF], bounds: QRectF, curve: Sequence[QPointF] = ()
) -> list[tuple[QRectF, QLineF | None] | None]:
    """For each label, its box and, if that is far from its point, a line between them. None where there is no room."""
    corner = QPointF(_POINT_RADIUS, _POINT_RADIUS)
    dots = [QRectF(point - corner, point + corner) for point in points]
    boxes: list[QRectF] = []
    lines = [QLineF(*ends) for ends in pairwise(curve)]
    places: list[tuple[QRectF, QLineF | None] | None] = []
    for point, size in labels:
        others = [dot for dot in dots if dot.center() != point]
        for box, line in _candidates(point, size):
            if not bounds.contains(box) or any(box.intersects(taken) for taken in dots + boxes):
                continue
            if any(_crosses(line, taken) for taken in boxes) or any(_crosses(drawn, box) for drawn in lines):
                continue
            # A name must not seem to be another point's: by lying beside it, or by a line that runs through it.
            is_beside = line.length() < 10
            if is_beside and any(_distance(other.center(), box) <= 18 for other in others):
                continue
            if not is_beside and any(_crosses(line, other.adjusted(3, 3, -3, -3)) for other in others):
                continue
            boxes.append(box.adjusted(-3, 0, 3, 0))
            lines.append(line)
            places.append((box, None if is_beside else line))
            break
        else:
            places.append(None)
    return places


def _candidates(point: QPointF, size: QSizeF) -> Iterator[tuple[QRectF, QLineF]]:
    for distance in _DISTANCES:
        for angle in _ANGLES:
            direction = QPointF(math.cos(math.radians(angle)), math.sin(math.radians(angle)))
            touch = point + direction * distance
            outward = direction / max(abs(direction.x()), abs(direction.y()))
            box = QRectF(QPointF(), size)
            box.moveCenter(touch + QPointF(outward.x() * size.width(), outward.y() * size.height()) / 2)
            yield box, QLineF(point + direction * 6, touch - direction * 2)


def _crosses(line: QLineF, box: QRectF) -> bool:
    steps = math.ceil(line.length() / 4) or 1
    return any(box.contains(line.pointAt(step / steps)) for step in range(steps + 1))


def _distance(point: QPointF, box: QRectF) -> float:
    across = max(box.left() - point.x(), 0, point.x() - box.right())
    return math.hypot(across, max(box.top() - point.y(), 0, point.y() - box.bottom()))
