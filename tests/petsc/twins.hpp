// Two equal matrices, of which one multiplies with bitspmv and the other with PETSc.
// Every rank must make the same calls, so no test may leave early: they use EXPECT, never ASSERT.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string>

#include "tests/petsc/matrices.hpp"

namespace bitspmv::test {

enum class Through { bitspmv, petsc };

/// After a few changes, PETSc 3.26 multiplies an aijcusparse matrix by the values from before.
/// bitspmv mends some of those, and follows PETSc in the others. Elsewhere both must agree.
enum class OnGpu { both_are_right, only_ours_is_right, both_are_stale };

[[nodiscard]] bitspmv_petsc_counts counts_of(Mat matrix);

/// Compares every form of product row by row, with `plain`'s and with a sum in higher precision,
/// and checks who did the work.
void expect_same_products(Mat ours, Mat plain, Through through = Through::bitspmv,
                          OnGpu on_gpu = OnGpu::both_are_right);

struct Twins {
  explicit Twins(const std::function<OwnedMat()>& make,
                 const bitspmv_build_options& options = device_options());
  explicit Twins(const Recipe& recipe, const bitspmv_build_options& options = device_options())
      : Twins([&] { return make_matrix(recipe); }, options) {}

  void expect_same(Through through = Through::bitspmv) const {
    expect_same_products(ours, plain, through, on_gpu);
  }
  /// Applies a change, which must alter the matrix, to both. The products are compared before it,
  /// so that there is a copy to go stale, and after it.
  void expect_same_after(const std::function<void(Mat)>& change,
                         Through through = Through::bitspmv) const;

  OwnedMat ours;
  OwnedMat plain;
  OnGpu on_gpu = OnGpu::both_are_right;
};

class EachLayout : public testing::TestWithParam<Layout> {
 protected:
  Recipe recipe{.layout = GetParam()};
};

inline const auto all_layouts = testing::Values(Layout::even, Layout::idle_rank);
inline std::string layout_name(const testing::TestParamInfo<Layout>& info) {
  return info.param == Layout::even ? "even" : "idle_rank";
}

}  // namespace bitspmv::test
