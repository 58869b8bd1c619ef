// The C functions that make, change and destroy a matrix.
#include <cstdint>
#include <limits>
#include <string>
#include <type_traits>

#include "bitspmv/read_matrix.hpp"
#include "c/constants.hpp"
#include "c/handles.hpp"

namespace bitspmv::c {
namespace {

/// C's count has 64 bits: with 32, the struct would end in padding, and its size could not tell
/// whether a caller has the next field that is added.
int vector_count(std::int64_t vectors) {
  if (constexpr int most = std::numeric_limits<int>::max(); vectors < 0 || vectors > most) {
    throw Error("vectors is " + std::to_string(vectors) + ", but must be from 0 to " +
                std::to_string(most));
  }
  return static_cast<int>(vectors);
}

BuildOptions build_options(const bitspmv_build_options* given) {
  if (given == nullptr) return {};
  const bitspmv_build_options options = read_struct(given, "options");
  return {.device = look_up(devices, options.device, "device"),
          .ordinal = options.ordinal,
          .blocks = look_up(block_kinds, options.blocks, "blocks"),
          .accumulate = look_up(accumulations, options.accumulate, "accumulate"),
          .transpose = options.transpose != 0,
          .updatable = options.updatable != 0,
          .compress = options.compress != 0,
          .threads = options.threads,
          .stream = options.stream,
          .expected_products = options.expected_products != 0 ? options.expected_products
                                                              : BuildOptions{}.expected_products,
          .vectors = options.vectors != 0 ? vector_count(options.vectors) : BuildOptions{}.vectors};
}

detail::IndexArray index_array(const void* data, std::size_t size, int type, const char* name) {
  detail::IndexArray array = look_up(index_types, type, name);
  array.data = data;
  array.size = size;
  return array;
}

detail::AnyView any_view(const bitspmv_view& view) {
  if (view.entries < 0) {
    throw Error("entries is " + std::to_string(view.entries) + ", but must not be negative");
  }
  const auto entries = static_cast<std::size_t>(view.entries);
  detail::AnyView any{
      .form = look_up(forms, view.form, "form"),
      .rows = view.rows,
      .cols = view.cols,
      .values = {view.values, entries, look_up(value_types, view.value_type, "value_type")},
      .base = view.base,
      .symmetry = look_up(symmetries, view.symmetry, "symmetry")};
  if (any.form != Form::coo) {
    const auto lines = static_cast<std::size_t>(any.form == Form::csr ? view.rows : view.cols);
    // A matrix with no rows may leave out its one offset, as BITSPMV_VIEW_INIT does.
    const std::size_t count = lines == 0 && view.offsets == nullptr ? 0 : lines + 1;
    any.offsets = index_array(view.offsets, count, view.offset_type, "offset_type");
  }
  if (any.form != Form::csr) {
    any.row_indices = index_array(view.row_indices, entries, view.index_type, "index_type");
  }
  if (any.form != Form::csc) {
    any.columns = index_array(view.columns, entries, view.index_type, "index_type");
  }
  return any;
}

/// `make(T{})` for the T that `type` names.
template <class Make>
bitspmv_matrix* make_with_type(ValueType type, const Make& make) {
  if (type == ValueType::f32) return make(float{});
  if (type == ValueType::f64) return make(double{});
  if (type == ValueType::complex_f32) return make(std::complex<float>{});
  return make(std::complex<double>{});
}

}  // namespace
}  // namespace bitspmv::c

using namespace bitspmv;
using namespace bitspmv::c;

bitspmv_status bitspmv_create(const bitspmv_view* view, int type,
                              const bitspmv_build_options* options, bitspmv_matrix** matrix) {
  return guarded([&] {
    *non_null(matrix, "matrix") = nullptr;
    const detail::AnyView any = any_view(read_struct(view, "view"));
    *matrix = make_with_type(look_up(value_types, type, "type"), [&]<class T>(T) {
      return new bitspmv_matrix{Matrix<T>(any, build_options(options)), any.values.type};
    });
  });
}

bitspmv_status bitspmv_create_from_file(const char* path, int type,
                                        const bitspmv_build_options* options,
                                        bitspmv_matrix** matrix) {
  return guarded([&] {
    *non_null(matrix, "matrix") = nullptr;
    const BuildOptions how = build_options(options);
    if (how.updatable) {
      throw Error(
          "a matrix from a file cannot be updatable, since the order of its values is unknown: "
          "build it without, take its arrays from bitspmv_to_csr, and give those to "
          "bitspmv_create");
    }
    *matrix = make_with_type(look_up(value_types, type, "type"), [&]<class T>(T) {
      const Csr<T> csr = read_matrix<T>(non_null(path, "path"));
      return new bitspmv_matrix{Matrix<T>(csr.view(), how), detail::value_type_of<T>};
    });
  });
}

void bitspmv_destroy(bitspmv_matrix* matrix) { delete matrix; }

bitspmv_status bitspmv_prepare_transpose(bitspmv_matrix* matrix, bitspmv_stream stream) {
  return with_matrix(matrix, [&](auto& a) { a.prepare_transpose(stream); });
}

bitspmv_status bitspmv_prepare_vectors(bitspmv_matrix* matrix, int64_t vectors,
                                       bitspmv_stream stream) {
  return with_matrix(matrix, [&](auto& a) { a.prepare_vectors(vector_count(vectors), stream); });
}

bitspmv_status bitspmv_update_values(bitspmv_matrix* matrix, const void* values, size_t count,
                                     bitspmv_stream stream) {
  return with_matrix(matrix, [&]<class T>(Matrix<T>& a) {
    if constexpr (std::is_same_v<T, double>) {
      if (matrix->given_as == ValueType::f32) {
        a.update_values(elements<float>(values, count), stream);
        return;
      }
    }
    a.update_values(elements<T>(values, count), stream);
  });
}
