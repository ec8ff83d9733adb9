# Plain convolutions and ReLU in multiples of 16 channels: what a CPU runs and trains fastest.
nc: 2  # face, back
reg_max: 1
activation: torch.nn.ReLU(True)
backbone:
  - [-1, 1, Conv, [32, 6, 4, 1]]
  - [-1, 1, Conv, [48, 3, 2]]
  - [-1, 1, Bottleneck, [48, true, 1, [3, 3], 0.67]]  # 2: stride 8
  - [-1, 1, Conv, [64, 3, 2]]
  - [-1, 2, Bottleneck, [64, true, 1, [3, 3], 0.75]]  # 4: stride 16
  - [-1, 1, Conv, [96, 3, 2]]
  - [-1, 2, Bottleneck, [96, true, 1, [3, 3], 0.84]]
  - [-1, 1, SPPF, [96, 5, 2, true]]  # 7: stride 32
head:
  - [-1, 1, nn.Upsample, [null, 2, nearest]]
  - [[-1, 4], 1, Concat, [1]]
  - [-1, 1, Conv, [64, 1]]
  - [-1, 1, Conv, [64, 3]]  # 11: stride 16
  - [-1, 1, Conv, [32, 1]]
  - [-1, 1, nn.Upsample, [null, 2, nearest]]
  - [[-1, 2], 1, Concat, [1]]
  - [-1, 1, Conv, [48, 1]]
  - [-1, 1, Conv, [48, 3]]  # 16: stride 8, under the index maps
  - [[11, 7], 1, OBB, [nc, 1]]
