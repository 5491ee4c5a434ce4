"""The strain of a specimen, from a picture before and one under load.

    python strain.py before.png after.png strain.npy [mask.png]

It saves the Green-Lagrange tensor of each pixel as (H, W, 2, 2), which is NaN outside the mask.
"""
import sys

import numpy as np

import parallax

before, after, output, *masks = sys.argv[1:]
flow = parallax.flow(parallax.read_picture(before), parallax.read_picture(after), preset="precise",
                     mask=parallax.read_picture(masks[0]) if masks else None)
flow[np.isinf(flow)] = np.nan

# Unlike the plain gradient of the displacement, this measure is not changed by a rotation.
deformation = np.eye(2) + np.stack([np.gradient(flow, axis=1), np.gradient(flow, axis=0)], axis=-1)
strain = (deformation.swapaxes(-1, -2) @ deformation - np.eye(2)) / 2
np.save(output, strain.astype(np.float32))

(xx, xy), (_, yy) = np.nanmedian(strain, axis=(0, 1))
print(f"median strain: xx {xx:.5f}, yy {yy:.5f}, xy {xy:.5f}")
