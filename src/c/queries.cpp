// The C functions that describe the library or a matrix, or give its entries back.
#include <algorithm>
#include <string>
#include <vector>

#include "arguments.hpp"
#include "c/constants.hpp"
#include "c/handles.hpp"

using namespace bitspmv;
using namespace bitspmv::c;

#define BITSPMV_QUOTE(major, minor, patch) #major "." #minor "." #patch
#define BITSPMV_EXPAND_AND_QUOTE(...) BITSPMV_QUOTE(__VA_ARGS__)

const char* bitspmv_version() {
  return BITSPMV_EXPAND_AND_QUOTE(BITSPMV_VERSION_MAJOR, BITSPMV_VERSION_MINOR,
                                  BITSPMV_VERSION_PATCH);
}

bitspmv_status bitspmv_get_info(const bitspmv_matrix* matrix, bitspmv_info* info) {
  return with_matrix(matrix, [&]<class T>(const Matrix<T>& a) {
    const Plan& plan = a.plan();
    write_struct(info,
                 {.size = sizeof(bitspmv_info),
                  .type = constant_for(value_types, detail::value_type_of<T>),
                  .device = constant_for(devices, a.device()),
                  .ordinal = a.ordinal(),
                  .storage = constant_for(storages, plan.values),
                  .rows = a.rows(),
                  .cols = a.cols(),
                  .entries = a.entries(),
                  .blocks = plan.blocks,
                  .bytes = plan.bytes,
                  .ranges = std::ssize(plan.ranges),
                  .mirrored_entries = plan.mirrored_entries,
                  .windowed_blocks = plan.windowed_blocks,
                  .node_size = plan.node_size,
                  .has_local_tables = plan.has_local_tables ? 1 : 0,
                  .is_reordered = plan.is_reordered ? 1 : 0,
                  .slabs = plan.slabs},
                 "info");
  });
}

bitspmv_status bitspmv_get_range(const bitspmv_matrix* matrix, int64_t index,
                                 bitspmv_range* range) {
  return with_matrix(matrix, [&](const auto& a) {
    const std::vector<RowRange>& ranges = a.plan().ranges;
    if (index < 0 || index >= std::ssize(ranges)) {
      throw Error("index is " + std::to_string(index) + ", but the plan has " +
                  std::to_string(ranges.size()) + " ranges");
    }
    const RowRange& found = ranges[index];
    write_struct(range,
                 {.size = sizeof(bitspmv_range),
                  .kind = constant_for(block_kinds, found.kind),
                  .first_row = found.first_row,
                  .rows = found.rows,
                  .entries = found.entries},
                 "range");
  });
}

bitspmv_status bitspmv_to_csr(const bitspmv_matrix* matrix, int64_t* offsets, size_t offset_count,
                              int32_t* columns, void* values, size_t entries,
                              bitspmv_stream stream) {
  return with_matrix(matrix, [&]<class T>(const Matrix<T>& a) {
    a.to_csr({offsets, offset_count}, {columns, entries}, elements<T>(values, entries), stream);
  });
}

bitspmv_status bitspmv_diagonal(const bitspmv_matrix* matrix, void* diagonal, size_t count,
                                int on_device, bitspmv_stream stream) {
  return with_matrix(matrix, [&]<class T>(const Matrix<T>& a) {
    const auto into = elements<T>(diagonal, count);
    if (on_device != 0 || a.device() == Device::cpu) {
      a.diagonal(into, stream);
    } else {
      detail::check_vector(into, "diagonal", std::min(a.rows(), a.cols()), "on its diagonal");
      std::ranges::copy(a.diagonal(stream), into.begin());
    }
  });
}
