%YAML:1.0
---
R1: !!opencv-matrix
  rows: 3
  cols: 3
  dt: d
  data: [1, 0, 0, 0, 1, 0, 0, 0, 1]
R2: !!opencv-matrix
  rows: 3
  cols: 3
  dt: d
  data: [1, 0, 0, 0, 1, 0, 0, 0, 1]
P1: !!opencv-matrix
  rows: 3
  cols: 4
  dt: d
  data: [100, 0, 32, 0, 0, 100, 24, 0, 0, 0, 1, 0]
P2: !!opencv-matrix
  rows: 3
  cols: 4
  dt: d
  data: [100, 0, 32, -50, 0, 100, 24, 0, 0, 0, 1, 0]
