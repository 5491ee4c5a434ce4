image_width: 64
image_height: 48
camera_matrix:
  rows: 3
  cols: 3
  data: [100, 0, 32, 0, 100, 24, 0, 0, 1]
distortion_model: plumb_bob
distortion_coefficients:
  rows: 1
  cols: 5
  data: [-0.1, 0, 0, 0, 0]
rectification_matrix:
  rows: 3
  cols: 3
  data: [1, 0, 0, 0, 1, 0, 0, 0, 1]
projection_matrix:
  rows: 3
  cols: 4
  data: [100, 0, 32, -50, 0, 100, 24, 0, 0, 0, 1, 0]
