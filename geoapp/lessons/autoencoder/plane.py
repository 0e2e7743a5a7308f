"""A run's small picture, for Many runs and Compare."""

import math

import numpy as np

from geoapp.arrays import Array
from geoapp.model.plane import Plane
from geoapp.model.portrait import GAP, Portrait, of_image
from geoapp.nn.network import Network

REACH = 1.6  # Half the side of the features' plane.


class AutoencoderPlane(Plane):
    def portrait(self, network: Network, path: Array, n: int) -> Portrait:
        """Return the features' columns, or what the network makes of the first image."""
        if not network.architecture.is_dense(0):
            spokes = [np.vstack([[0, 0], column, GAP]) for column in network.layers[0].W.T]
            return Portrait((-REACH, REACH) * 2, lines=np.vstack(spokes))
        output = network(self.lesson.data.X[:1])
        return of_image(output.reshape(math.isqrt(output.size), -1), n, "ink")
