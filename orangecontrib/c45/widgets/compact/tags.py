"""Places a few names above or below their points, where they hide the least of some lines and of each other."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations, product

from AnyQt.QtCore import QLineF, QPointF, QRectF, QSizeF

_RADIUS = 10
#: What covering a point or a name costs, where covering a spot of a line costs 1.
_CLASH = 1000


def stem(point: QPointF, box: QRectF) -> QLineF:
    """From the edge of a point's mark to its name."""
    side = 1 if box.center().y() > point.y() else -1
    return QLineF(point.x(), point.y() + _RADIUS * side, point.x(), box.center().y())


def place_tags(
    wanted: Sequence[tuple[QPointF, QSizeF]], lines: Sequence[Sequence[QPointF]], area: QRectF
) -> list[QRectF]:
    spots = [spot for line in lines for start, stop in pairwise(line) for spot in _spots(QLineF(start, stop))]
    corner = QPointF(_RADIUS, _RADIUS)
    marks = [QRectF(point - corner, point + corner) for point, _ in wanted]

    def judged(point: QPointF, box: QRectF) -> tuple[float, QRectF, QRectF]:
        is_outside, line = box.top() < area.top() - 4 or box.bottom() > area.bottom(), stem(point, box)
        harm = _CLASH * (is_outside + sum(map(box.intersects, marks))) + line.length() / 12
        reach = QRectF(line.p1(), line.p2()).normalized().adjusted(-3, 0, 3, 0)
        return harm + sum(map(box.adjusted(-3, -3, 3, 3).contains, spots)), box, reach

    def total(choice: Sequence[tuple[float, QRectF, QRectF]]) -> float:
        clashes = sum(own[1].intersects(part) for own, other in permutations(choice, 2) for part in other[1:])
        return sum(each[0] for each in choice) + _CLASH * clashes

    candidates = [[judged(point, box) for box in _boxes(point, size, area)] for point, size in wanted]
    return [box for _, box, _ in min(product(*candidates), key=total)]


def _spots(line: QLineF) -> list[QPointF]:
    steps = int(line.length() / 6) + 1
    return [line.pointAt(step / steps) for step in range(steps)]


def _boxes(point: QPointF, size: QSizeF, area: QRectF) -> Iterator[QRectF]:
    for rise, shift in product((-26, 26, -50, 50, -76), (0, 0.42, -0.42)):
        box = QRectF(QPointF(), size)
        box.moveCenter(point + QPointF(shift * size.width(), rise))
        box.moveLeft(min(max(box.left(), area.left()), area.right() + 10 - size.width()))
        yield box
