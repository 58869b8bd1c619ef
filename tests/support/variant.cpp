#include "tests/support/variant.hpp"

#include <algorithm>
#include <array>

namespace bitspmv::test {

Variant Variant::uncompressed() const {
  Variant changed = *this;
  changed.compress = false;
  return changed;
}

Variant Variant::with_threads(int count) const {
  Variant changed = *this;
  changed.threads = count;
  return changed;
}

Variant Variant::with_kinds(const std::vector<Blocks>& panel_kinds) const {
  Variant changed = *this;
  changed.imposed.panel_kinds = mixing(panel_kinds).panel_kinds;
  return changed;
}

Variant Variant::with_cache(CacheRoom room) const {
  Variant changed = *this;
  changed.imposed.column_cache = room;
  return changed;
}

std::vector<Variant> each_kind() {
  std::vector<Variant> all;
  for (detail::KindId id = 0; id < detail::Kinds::size; ++id) {
    all.push_back({.blocks = detail::reported_as(id)});
    // The public option reaches only one of the kinds that are reported alike.
    if (detail::forced_kind(all.back().blocks) != id) all.back().imposed.panel_kinds = {id};
  }
  return all;
}

std::ostream& operator<<(std::ostream& out, const Variant& variant) {
  constexpr std::array kinds{"automatic", "tile", "band", "segment"};
  out << kinds.at(static_cast<std::size_t>(variant.blocks));
  for (const detail::KindId id : variant.imposed.panel_kinds) out << id;
  const Imposed& imposed = variant.imposed;
  if (imposed.node_size) out << "_nodes" << *imposed.node_size;
  if (imposed.mirroring) out << "_mirrored";
  if (imposed.local_tables) out << "_local";
  if (imposed.reordering) out << "_reordered";
  if (imposed.slabs) out << "_slabs";
  if (imposed.column_cache) out << "_cached";
  return out << (variant.accumulate == Accumulate::atomic ? "_atomic" : "_segmented")
             << (variant.precision == Precision::f32 ? "_f32" : "_f64")
             << (variant.is_complex ? "_complex" : "");
}

std::vector<Variant> variants(const std::vector<Blocks>& kinds,
                              const std::vector<Accumulate>& modes) {
  std::vector<Variant> all;
  std::vector<Variant> forced = each_kind();
  forced.insert(forced.begin(), Variant{});
  for (const Variant& kind : forced) {
    if (std::ranges::count(kinds, kind.blocks) == 0) continue;
    for (const Accumulate mode : modes) {
      all.push_back({kind.blocks, mode, Precision::f64, true, 0, false, kind.imposed});
      all.push_back({kind.blocks, mode, Precision::f32, true, 0, false, kind.imposed});
    }
  }
  return all;
}

std::vector<Variant> as_complex(std::vector<Variant> real) {
  for (Variant& variant : real) variant.is_complex = true;
  return real;
}

std::vector<Variant> in_all_types(const std::vector<Variant>& real) {
  std::vector<Variant> all = as_complex(real);
  all.insert(all.begin(), real.begin(), real.end());
  if (backend() != Backend::emulated) return all;
  std::erase_if(all, [&](const Variant& variant) {
    if (variant.blocks == Blocks::automatic && real.back().blocks != Blocks::automatic) return true;
    const bool is_f64 = variant.precision == Precision::f64;
    return variant.is_complex == (is_f64 == (variant.accumulate == Accumulate::segmented));
  });
  return all;
}

}  // namespace bitspmv::test
