# A matrix product on P x P PEs, written in CSL. The host checks the first column of each PE's tile.
layout: matmul.csl
params: {P: 3, T: 4, K: 3}
# Floats hold the sums exactly only up to 2 to the power of 24.
require: [(T + P) * P * T * K * (K + 1) / 2 <= 1 << 24]
host:
  - {launch: multiply}
  - {copy_out: product, count: T, expect: "(i + y) * (x + 1) * T * K * (K + 1) / 2"}
