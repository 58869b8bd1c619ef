// A matrix in bitmap-blocked form, in the memory of the host or of a GPU.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "bitspmv/detail/any_view.hpp"
#include "bitspmv/plan.hpp"
#include "executor/array.hpp"
#include "format/input/sources.hpp"
#include "format/planning/panel_counts.hpp"
#include "format/recipe.hpp"
#include "format/values/codes.hpp"
#include "kernels/arrangement.hpp"
#include "kernels/kinds.hpp"

namespace bitspmv::detail {

/// The scratch that a product needs. Kinds and slabs run one after another, so they share it.
struct ScratchSize {
  std::int64_t slots = 0;
  std::int64_t partials = 0;
  std::int64_t vector_elements = 0;  ///< for what `kernels/arrangement.hpp` calls x′ and y′, or t

  [[nodiscard]] bool is_empty() const { return slots == 0 && vector_elements == 0; }
};

/// Where an updatable matrix takes its codes from: the caller's values, or for a transposed plan
/// the codes of the forward one.
struct Updates {
  ValueType type = ValueType::f64;
  std::int64_t given = 0;
  Sources sources{};        ///< without a map, the values come as sorted CSR has them
  Indices row_offsets{};    ///< of that CSR, if a kind needs them
  void* staging = nullptr;  ///< on a GPU: a buffer for new host values, a part at a time
  std::int64_t staging_size = 0;
};

/// The blocks of all rows in a range of columns. Most matrices are one slab.
struct Slab {
  Layouts layouts{};
  std::array<std::int64_t, Kinds::size> first_code{};  ///< of each kind, in the matrix's codes
  std::array<PanelCounts, Kinds::size> counts{};       ///< as the planner saw them
};

struct BlockedMatrix {
  std::int32_t rows = 0;
  std::int32_t cols = 0;
  std::int64_t entries = 0;
  Plan plan{};
  std::vector<Slab> slabs{};
  Reordering order{};
  ScratchSize scratch{};
  Codes codes{};
  std::int64_t spare_codes = 0;     ///< zeros after the last, which kernels may load
  bool has_wide_positions = false;  ///< indices into `codes` are stored in 64 bits, not 32
  std::vector<double> table{};  ///< the host's copy of the distinct values, if the codec keeps them
  Updates updates{};
  std::vector<Memory> arrays{};
  bool is_hermitian = false;  ///< complex, equal to its adjoint, and not updatable
  ImposedForVectors imposed_for_vectors{};

  /// Takes over an array.
  template <class Element>
  Element* keep(Array<Element> array) {
    return static_cast<Element*>(keep(std::move(array.memory)));
  }
  void* keep(Memory memory) {
    return memory ? arrays.emplace_back(std::move(memory)).get() : nullptr;
  }

  /// Frees one of `arrays`.
  void release(const void* data) {
    std::erase_if(arrays, [&](const Memory& array) { return array.get() == data; });
  }

  /// Frees the present array of codes. Their form and each `first_code` must be the new ones.
  void replace_codes(Memory memory) {
    release(codes.data);
    codes.data = keep(std::move(memory));
    for (Slab& slab : slabs) {
      Kinds::for_each([&](auto kind) {
        auto& layout = slab.layouts[kind];
        if (layout.block_count > 0) layout.codes = codes.address_of(slab.first_code[id_of(kind)]);
      });
    }
  }

  /// Calls `visit(kind, layout, first_code)` for each layout that has blocks.
  template <class Visitor>
  void for_each_layout(const Visitor& visit) const {
    for (const Slab& slab : slabs) {
      Kinds::for_each([&](auto kind) {
        if (slab.layouts[kind].block_count > 0)
          visit(kind, slab.layouts[kind], slab.first_code[id_of(kind)]);
      });
    }
  }

  /// Passes every member that points into `arrays` to `visit(pointers...)`, in several calls.
  template <class Visitor>
  void for_each_pointer(const Visitor& visit) {
    for (Slab& slab : slabs) {
      Kinds::for_each([&](auto kind) { slab.layouts[kind].for_each_array(visit); });
    }
    visit(order.originals, order.places, codes.table, codes.data, codes.group_starts);
    Sources& sources = updates.sources;
    visit(sources.map.data, sources.run_starts, sources.runs.data, updates.row_offsets.data);
  }
};

/// Room for a matrix's entries as CSR.
struct CsrArrays {
  std::int64_t* offsets;
  std::int32_t* columns;
  void* values;
};

}  // namespace bitspmv::detail
