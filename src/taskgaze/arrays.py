"""Names for the kinds of array that cross module borders."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.int64]
Image = NDArray[np.uint8]  # height × width × 3 in RGB order, unless a name says otherwise
