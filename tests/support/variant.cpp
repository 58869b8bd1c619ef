#include "tests/support/variant.hpp"

#include <array>

namespace bitspmv::test {

std::ostream& operator<<(std::ostream& out, const Variant& variant) {
  constexpr std::array kinds{"automatic", "tile", "band", "segment"};
  return out << kinds.at(static_cast<std::size_t>(variant.blocks))
             << (variant.accumulate == Accumulate::atomic ? "_atomic" : "_segmented")
             << (variant.precision == Precision::f32 ? "_f32" : "_f64");
}

std::vector<Variant> variants(const std::vector<Blocks>& kinds,
                              const std::vector<Accumulate>& modes) {
  std::vector<Variant> all;
  for (const Blocks kind : kinds) {
    for (const Accumulate mode : modes) {
      all.push_back({kind, mode, Precision::f64});
      all.push_back({kind, mode, Precision::f32});
    }
  }
  return all;
}

}  // namespace bitspmv::test
