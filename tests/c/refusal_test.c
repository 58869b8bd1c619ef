/* Each bad argument gives a status and a message, and the structs can grow. */
#include <pthread.h>
#include <string.h>

#include "tests/c/harness.h"

static bitspmv_status create(bitspmv_view view, int type, const bitspmv_build_options* options) {
  bitspmv_matrix* a = (bitspmv_matrix*)&view;
  const bitspmv_status status = bitspmv_create(&view, type, options, &a);
  CHECK((a == NULL) == (status != BITSPMV_OK));
  if (status == BITSPMV_OK) bitspmv_destroy(a);
  return status;
}

static bitspmv_matrix* wide_matrix(void) {
  const bitspmv_view view = wide_view(BITSPMV_F64);
  return build(&view, BITSPMV_F64, device_options());
}

#define REFUSES_VIEW(field, value, cause)                   \
  do {                                                      \
    bitspmv_view view = wide_view(BITSPMV_F64);             \
    const bitspmv_build_options options = device_options(); \
    view.field = value;                                     \
    REFUSES(create(view, BITSPMV_F64, &options), cause);    \
  } while (0)

#define REFUSES_OPTION(field, value, cause)                                \
  do {                                                                     \
    bitspmv_build_options options = device_options();                      \
    options.field = value;                                                 \
    REFUSES(create(wide_view(BITSPMV_F64), BITSPMV_F64, &options), cause); \
  } while (0)

static void bad_views(void) {
  REFUSES_VIEW(size, 0, "_INIT");
  REFUSES_VIEW(form, 3, "form has the unknown value 3");
  REFUSES_VIEW(value_type, -1, "value_type has the unknown value -1");
  REFUSES_VIEW(value_type, BITSPMV_COMPLEX_F32, "does not go with");
  REFUSES_VIEW(index_type, 4, "index_type");
  REFUSES_VIEW(offset_type, 4, "offset_type");
  REFUSES_VIEW(symmetry, 3, "symmetry");
  REFUSES_VIEW(base, 2, "base");
  REFUSES_VIEW(rows, -1, "-1");
  REFUSES_VIEW(cols, 2, "column");
  REFUSES_VIEW(entries, -1, "entries is -1");
  REFUSES_VIEW(offsets, NULL, "null");
  REFUSES_VIEW(columns, NULL, "null");
  REFUSES_VIEW(values, NULL, "null");
  REFUSES(create(wide_view(BITSPMV_F64), BITSPMV_F32, NULL), "does not go with");
  REFUSES(create(wide_view(BITSPMV_F64), 4, NULL), "type has the unknown value 4");
}

static void only_a_view_without_rows_may_lack_offsets(void) {
  bitspmv_view view = BITSPMV_VIEW_INIT;
  const bitspmv_build_options options = device_options();
  SUCCEEDS(create(view, BITSPMV_F64, &options));
  view.rows = 1;
  REFUSES(create(view, BITSPMV_F64, &options), "offsets is a null");
}

static void file_cannot_be_updatable(void) {
  bitspmv_build_options options = device_options();
  bitspmv_matrix* a = NULL;
  options.updatable = 1;
  REFUSES(bitspmv_create_from_file(BITSPMV_SMALL_FILE, BITSPMV_F64, &options, &a),
          "bitspmv_to_csr");
}

static void bad_build_options(void) {
  REFUSES_OPTION(size, sizeof(size_t), "_INIT");
  REFUSES_OPTION(size, SIZE_MAX, "_INIT");
  REFUSES_OPTION(device, 2, "device");
  REFUSES_OPTION(blocks, 4, "blocks");
  REFUSES_OPTION(accumulate, 2, "accumulate");
  REFUSES_OPTION(threads, -1, "threads");
}

static void null_pointers(void) {
  const bitspmv_view view = wide_view(BITSPMV_F64);
  bitspmv_matrix* const a = wide_matrix();
  bitspmv_matrix* made = a;
  bitspmv_workspace* workspace = NULL;
  bitspmv_info info = BITSPMV_INFO_INIT;
  bitspmv_range range = BITSPMV_RANGE_INIT;
  double number = 0;
  REFUSES(bitspmv_create(NULL, BITSPMV_F64, NULL, &made), "view is a null");
  CHECK(made == NULL);
  REFUSES(bitspmv_create(&view, BITSPMV_F64, NULL, NULL), "matrix is a null");
  REFUSES(bitspmv_create_from_file(NULL, BITSPMV_F64, NULL, &made), "path is a null");
  REFUSES(bitspmv_create_from_file(BITSPMV_SMALL_FILE, BITSPMV_F64, NULL, NULL), "matrix is a");
  REFUSES(bitspmv_workspace_create(a, NULL), "workspace is a null");
  REFUSES(bitspmv_prepare_transpose(NULL, NULL), "matrix is a null");
  REFUSES(bitspmv_get_info(a, NULL), "info is a null");
  REFUSES(bitspmv_update_values(NULL, NULL, 0, NULL), "matrix is a null");
  REFUSES(bitspmv_get_range(a, 0, NULL), "range is a null");
  REFUSES(bitspmv_workspace_create(NULL, &workspace), "matrix is a null");
  REFUSES(bitspmv_multiply(NULL, NULL, 0, NULL, 0, NULL), "matrix is a null");
  REFUSES(bitspmv_multiply_dot(NULL, NULL, 0, NULL, 0, &number, NULL), "matrix is a null");
  REFUSES(bitspmv_residual(NULL, NULL, 0, NULL, NULL, 0, &number, NULL), "matrix is a null");
  REFUSES(bitspmv_get_info(NULL, &info), "matrix is a null");
  REFUSES(bitspmv_get_range(NULL, 0, &range), "matrix is a null");
  REFUSES(bitspmv_to_csr(NULL, NULL, 0, NULL, NULL, 0, NULL), "matrix is a null");
  REFUSES(bitspmv_diagonal(NULL, NULL, 0, 0, NULL), "matrix is a null");
  REFUSES(bitspmv_to_csr(a, NULL, 3, NULL, NULL, 4, NULL), "null");
  REFUSES(bitspmv_diagonal(a, NULL, 2, 0, NULL), "null");
  REFUSES(bitspmv_gpu_allocate(8, 0, NULL), "memory is a null");
  REFUSES(bitspmv_gpu_copy(NULL, &number, 8, 0, NULL), "to is a null");
  REFUSES(bitspmv_gpu_copy(&number, NULL, 8, 0, NULL), "from is a null");
  bitspmv_destroy(NULL);
  bitspmv_workspace_destroy(NULL);
  bitspmv_gpu_free(NULL);
}

static void bad_products_leave_y_alone(void) {
  const bitspmv_multiply_options defaults = BITSPMV_MULTIPLY_OPTIONS_INIT;
  const bitspmv_matrix* const a = wide_matrix();
  const void* const x = device_array(BITSPMV_F64, NUMBERS(1, 2, 3));
  void* const y = device_array(BITSPMV_F64, NUMBERS(7, 8));
  double number = 1;
  REFUSES(bitspmv_multiply(a, x, 2, y, 2, NULL), "x has 2 elements");
  REFUSES(bitspmv_multiply(a, NULL, 3, y, 2, NULL), "x is a null");
  REFUSES(bitspmv_multiply_dot(a, x, 3, y, 2, NULL, NULL), "dot is a null");
  REFUSES(bitspmv_residual(a, x, 3, y, y, 2, NULL, NULL), "norm is a null");

  bitspmv_multiply_options options = defaults;
  options.op = 3;
  REFUSES(bitspmv_multiply(a, x, 3, y, 2, &options), "op has the unknown value 3");
  options = defaults;
  options.beta_on_device = 1;
  REFUSES(bitspmv_multiply(a, x, 3, y, 2, &options), "beta is a null");
  options = defaults;
  options.alpha = &number;
  REFUSES(bitspmv_residual(a, x, 3, y, y, 2, &number, &options), "no alpha or beta");
  options = defaults;
  SUCCEEDS(bitspmv_workspace_create(wide_matrix(), &options.workspace));
  REFUSES(bitspmv_multiply(a, x, 3, y, 2, &options), "another matrix");
  REFUSES(bitspmv_residual(a, x, 3, y, y, 2, &number, &options), "another matrix");
  bitspmv_workspace_destroy(options.workspace);
  CHECK(device_holds(y, BITSPMV_F64, NUMBERS(7, 8)));
}

static bitspmv_matrix* square_matrix(int type) {
  bitspmv_view view = wide_view(type);
  view.cols = 2;
  view.entries = 3;
  view.offsets = (const int32_t[]){0, 2, 3};
  return build(&view, type, device_options());
}

static void results_must_lie_outside_the_vectors(void) {
  const bitspmv_matrix* const a = square_matrix(BITSPMV_F64);
  double* const x = device_array(BITSPMV_F64, NUMBERS(1, 2, 3, 4, 5, 6, 0));
  double* const y = x + 2;
  double* const b = x + 4;
  bitspmv_multiply_options options = BITSPMV_MULTIPLY_OPTIONS_INIT;
  for (options.result_on_device = 0; options.result_on_device < 2; ++options.result_on_device) {
    for (int i = 0; i < 2; ++i) {
      REFUSES(bitspmv_multiply_dot(a, x, 2, y, 2, x + i, &options), "dot and x overlap");
      REFUSES(bitspmv_multiply_dot(a, x, 2, y, 2, y + i, &options), "dot and y overlap");
      REFUSES(bitspmv_residual(a, x, 2, b, y, 2, x + i, &options), "norm and x overlap");
      REFUSES(bitspmv_residual(a, x, 2, b, y, 2, y + i, &options), "norm and r overlap");
      REFUSES(bitspmv_residual(a, x, 2, b, y, 2, b + i, &options), "norm and b overlap");
    }
  }
  CHECK(device_holds(x, BITSPMV_F64, NUMBERS(1, 2, 3, 4, 5, 6, 0)));
  if (device == BITSPMV_DEVICE_CPU) {
    REFUSES(bitspmv_multiply_dot(a, x, 2, y, 3, y + 2, NULL), "y has 3 elements");
    SUCCEEDS(bitspmv_multiply_dot(a, x, 2, y, 2, y + 2, NULL));
    CHECK(host_holds(y, BITSPMV_F64, NUMBERS(5, 6, 17)));
  }
}

static void a_complex_dot_is_wider_than_a_norm(void) {
  if (device != BITSPMV_DEVICE_CPU) return;
  const bitspmv_matrix* const a = square_matrix(BITSPMV_COMPLEX_F64);
  const void* const x = host_array(BITSPMV_COMPLEX_F64, NUMBERS(0, 0));
  double* const y = (double*)host_array(BITSPMV_COMPLEX_F64, NUMBERS(0, 3, 4)) + 2;
  REFUSES(bitspmv_multiply_dot(a, x, 2, y, 2, y - 1, NULL), "dot and y overlap");
  SUCCEEDS(bitspmv_residual(a, x, 2, y, y, 2, y - 1, NULL));
  CHECK(y[-1] == 5);
}

static void exported_arrays_must_not_overlap(void) {
  const bitspmv_matrix* const a = wide_matrix();
  int64_t offsets[4];
  int32_t columns[4];
  double values[4];
  REFUSES(bitspmv_to_csr(a, offsets, 3, (void*)offsets, values, 4, NULL), "offsets and columns");
  REFUSES(bitspmv_to_csr(a, offsets, 3, columns, offsets, 4, NULL), "offsets and values");
  REFUSES(bitspmv_to_csr(a, offsets, 3, (void*)values, values, 4, NULL), "columns and values");
}

static void other_refusals(void) {
  bitspmv_matrix* a = wide_matrix();
  bitspmv_range range = BITSPMV_RANGE_INIT;
  double numbers[4] = {0};
  REFUSES(bitspmv_update_values(a, numbers, 4, NULL), "updatable");
  REFUSES(bitspmv_get_range(a, 1, &range), "index is 1");
  REFUSES(bitspmv_get_range(a, -1, &range), "index is -1");
  REFUSES(bitspmv_diagonal(a, numbers, 1, 0, NULL), "has 1 elements");
  REFUSES(bitspmv_create_from_file(BITSPMV_SMALL_FILE ".absent", BITSPMV_F64, NULL, &a), ".absent");
  CHECK(a == NULL);
}

static void other_statuses(void) {
  void* memory = &memory;
  if (device == BITSPMV_DEVICE_CUDA) {
    CHECK(fails(bitspmv_gpu_allocate(SIZE_MAX / 2, 0, &memory), BITSPMV_ERROR_OUT_OF_MEMORY,
                "GPU memory"));
    CHECK(memory == NULL);
  } else if (bitspmv_gpu_count() == 0) {
    bitspmv_build_options options = BITSPMV_BUILD_OPTIONS_INIT;
    options.device = BITSPMV_DEVICE_CUDA;
    CHECK(create(wide_view(BITSPMV_F64), BITSPMV_F64, &options) == BITSPMV_ERROR_GPU);
    CHECK(bitspmv_gpu_allocate(8, 0, &memory) == BITSPMV_ERROR_GPU && memory == NULL);
  }
}

static void structs_of_a_later_release(void) {
  struct {
    bitspmv_build_options known;
    int64_t added;
  } options = {device_options(), 0};
  options.known.size = sizeof options;
  SUCCEEDS(create(wide_view(BITSPMV_F64), BITSPMV_F64, &options.known));
  options.added = 1;
  REFUSES(create(wide_view(BITSPMV_F64), BITSPMV_F64, &options.known), "sets a field");

  struct {
    bitspmv_info known;
    int64_t added;
  } info = {BITSPMV_INFO_INIT, -1};
  info.known.size = sizeof info;
  SUCCEEDS(bitspmv_get_info(wide_matrix(), &info.known));
  CHECK(info.known.size == sizeof info && info.known.cols == 3 && info.added == 0);
}

static void structs_of_the_first_release(void) {
  bitspmv_build_options options = device_options();
  options.expected_products = -1;
  REFUSES(create(wide_view(BITSPMV_F64), BITSPMV_F64, &options), "expected_products is -1");
  options.size = offsetof(bitspmv_build_options, expected_products);
  SUCCEEDS(create(wide_view(BITSPMV_F64), BITSPMV_F64, &options));

  bitspmv_info info = BITSPMV_INFO_INIT;
  SUCCEEDS(bitspmv_get_info(wide_matrix(), &info));
  CHECK(info.slabs == 1);
  info.size = offsetof(bitspmv_info, mirrored_entries);
  info.mirrored_entries = -1;
  SUCCEEDS(bitspmv_get_info(wide_matrix(), &info));
  CHECK(info.cols == 3 && info.mirrored_entries == -1);
}

/* Compiled programs depend on these. A field may only be appended. */
static void released_layouts(void) {
  if (sizeof(void*) != 8) return;
  CHECK(offsetof(bitspmv_view, symmetry) == 28 && offsetof(bitspmv_view, values) == 80);
  CHECK(offsetof(bitspmv_build_options, threads) == 36);
  CHECK(offsetof(bitspmv_build_options, stream) == 40);
  CHECK(offsetof(bitspmv_multiply_options, alpha) == 24);
  CHECK(offsetof(bitspmv_multiply_options, workspace) == 48);
  CHECK(offsetof(bitspmv_info, storage) == 20 && offsetof(bitspmv_info, ranges) == 64);
  CHECK(offsetof(bitspmv_range, entries) == 32);
}

static void* fail_on_another_thread(void* unused) {
  CHECK(strcmp(bitspmv_last_error(), "") == 0);
  REFUSES(bitspmv_gpu_allocate(8, 0, NULL), "memory is a null");
  return unused;
}

static void each_thread_has_its_last_error(void) {
  REFUSES(bitspmv_prepare_transpose(NULL, NULL), "matrix is a null");
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, fail_on_another_thread, NULL) == 0 &&
        pthread_join(thread, NULL) == 0);
  wide_matrix();
  CHECK(strcmp(bitspmv_last_error(), "matrix is a null pointer") == 0);
}

void run_refusal_tests(void) {
  run(bad_views);
  run(only_a_view_without_rows_may_lack_offsets);
  run(file_cannot_be_updatable);
  run(bad_build_options);
  run(null_pointers);
  run(bad_products_leave_y_alone);
  run(results_must_lie_outside_the_vectors);
  run(a_complex_dot_is_wider_than_a_norm);
  run(exported_arrays_must_not_overlap);
  run(other_refusals);
  run(other_statuses);
  run(structs_of_a_later_release);
  run(structs_of_the_first_release);
  run(released_layouts);
  run(each_thread_has_its_last_error);
}
