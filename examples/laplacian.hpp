// The matrix that the solvers' examples take when they are given no file.
#pragma once

#include <bitspmv/bitspmv.hpp>

/// The five-point Laplacian on an n × n grid, which is symmetric and positive definite.
inline bitspmv::Csr<double> laplacian(int n) {
  bitspmv::Csr<double> a{.rows = n * n, .cols = n * n};
  const auto add = [&](int column, double value) {
    a.columns.push_back(column);
    a.values.push_back(value);
  };
  for (int row = 0; row < n * n; ++row) {
    if (row >= n) add(row - n, -1);
    if (row % n > 0) add(row - 1, -1);
    add(row, 4);
    if (row % n < n - 1) add(row + 1, -1);
    if (row < n * n - n) add(row + n, -1);
    a.offsets.push_back(a.entries());
  }
  return a;
}
