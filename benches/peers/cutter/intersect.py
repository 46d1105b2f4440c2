"""Times manifold3d intersecting a mesh with each Voronoi cell. Making the cells is not timed.

Reads the sites, corners and triangles from files, and prints the seconds and the total volume.
"""

import sys
import time

import numpy as np
from manifold3d import Manifold, Mesh64

sites, corners, triangles = (np.loadtxt(path) for path in sys.argv[1:])
solid = Manifold(Mesh64(corners, triangles.astype(np.uint64)))
low, high = corners.min(axis=0), corners.max(axis=0)


def cell(site):
    shape = Manifold.cube(1.01 * (high - low), center=True).translate((low + high) / 2)
    for other in sites[np.argsort(np.linalg.norm(sites - site, axis=1))[1:]]:
        points, normal = shape.to_mesh64().vert_properties, (site - other) / np.linalg.norm(site - other)
        if np.linalg.norm(other - site) > 2 * np.linalg.norm(points - site, axis=1).max():
            break
        if ((points - (site + other) / 2) @ normal).min() < 0:
            shape = shape.trim_by_plane(normal, normal @ (site + other) / 2)
    return Manifold.hull_points(shape.to_mesh64().vert_properties)


cells = [cell(site) for site in sites]
assert all(shape.volume() > 0 for shape in cells)
start = time.perf_counter()
volume = sum((solid ^ shape).volume() for shape in cells)
print(time.perf_counter() - start, volume)
