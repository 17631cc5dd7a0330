"""A made-up study, in which everyone looks at the one red disc in each picture."""

import cv2
import numpy as np
import PIL.Image

from tests.priority.displays import clutter

SHAPE = (120, 160)


def write_study(folder, images=6, observers=4):
    """Write the pictures and fixations.csv; return its rows."""
    rng, rows = np.random.default_rng(0), []
    for number in range(images):
        disc = rng.integers((20, 20), (140, 100))
        picture = cv2.resize(clutter(number), SHAPE[::-1], interpolation=cv2.INTER_AREA)
        cv2.circle(picture, disc.tolist(), 8, (255, 0, 0), cv2.FILLED)
        PIL.Image.fromarray(picture).save(folder / f"scene{number}.png")
        for observer in range(observers):
            for x, y in (disc + rng.normal(0, 3, (3, 2))).round(1).tolist():
                rows.append((f"scene{number}.png", f"p{observer}", x, y))
    lines = ["image,observer,x,y", *(",".join(map(str, row)) for row in rows)]
    (folder / "fixations.csv").write_text("\n".join(lines) + "\n")
    return rows
