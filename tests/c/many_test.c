/* Several vectors at once, and relax. */
#include "tests/c/harness.h"

static bitspmv_dense_layout layout(int order, int64_t rows, int64_t cols, int64_t stride) {
  bitspmv_dense_layout result = BITSPMV_DENSE_LAYOUT_INIT;
  result.order = order;
  result.rows = rows;
  result.cols = cols;
  result.stride = stride;
  return result;
}

/* 1 2
 * . 3 */
static const bitspmv_matrix* square_matrix(int type) {
  static const int32_t offsets[] = {0, 2, 3};
  bitspmv_view view = wide_view(type);
  view.cols = 2;
  view.entries = 3;
  view.offsets = offsets;
  return build(&view, type, device_options());
}

static void either_order_with_gaps(void) {
  const bitspmv_dense_layout by_rows = layout(BITSPMV_ORDER_ROW_MAJOR, 3, 2, 0);
  const bitspmv_dense_layout by_columns = layout(BITSPMV_ORDER_COLUMN_MAJOR, 2, 2, 3);
  bitspmv_build_options how = device_options();
  how.transpose = 1;
  how.vectors = 2;
  for (int type = BITSPMV_F64; type <= BITSPMV_COMPLEX_F32; ++type) {
    const bitspmv_view view = wide_view(type);
    const bitspmv_matrix* const a = build(&view, type, how);
    void* const x = device_array(type, NUMBERS(1, 2, 10, 0, 100, 1));
    void* const y = device_array(type, NUMBERS(-7, -7, -7, -7, -7));
    SUCCEEDS(bitspmv_multiply_many(a, x, 6, &by_rows, y, 5, &by_columns, NULL));
    CHECK(device_holds(y, type, NUMBERS(21, 430, -7, 2, 4)));

    bitspmv_multiply_options options = BITSPMV_MULTIPLY_OPTIONS_INIT;
    options.op = BITSPMV_OP_TRANSPOSE;
    options.alpha = host_array(type, NUMBERS(2));
    options.beta = device_array(type, NUMBERS(-1));
    options.beta_on_device = 1;
    SUCCEEDS(bitspmv_multiply_many(a, y, 5, &by_columns, x, 6, &by_rows, &options));
    CHECK(device_holds(x, type, NUMBERS(41, 2, 2654, 32, 3340, 31)));
  }
}

static void counts_of_vectors(void) {
  const bitspmv_view view = wide_view(BITSPMV_F64);
  bitspmv_build_options options = device_options();
  bitspmv_matrix* const a = build(&view, BITSPMV_F64, options);
  SUCCEEDS(bitspmv_prepare_vectors(a, 8, NULL));
  REFUSES(bitspmv_prepare_vectors(a, -1, NULL), "vectors is -1");
  REFUSES(bitspmv_prepare_vectors(NULL, 8, NULL), "matrix is a null");

  bitspmv_matrix* other = NULL;
  options.vectors = INT64_C(1) << 32;
  REFUSES(bitspmv_create(&view, BITSPMV_F64, &options, &other), "vectors is 4294967296");
  options.size = offsetof(bitspmv_build_options, vectors);
  build(&view, BITSPMV_F64, options);
  CHECK(sizeof options == offsetof(bitspmv_build_options, vectors) + sizeof options.vectors);
}

static void bad_layouts_leave_y_alone(void) {
  const bitspmv_matrix* const a = square_matrix(BITSPMV_F64);
  void* const x = device_array(BITSPMV_F64, NUMBERS(1, 2, 3, 4));
  void* const y = device_array(BITSPMV_F64, NUMBERS(5, 6, 7, 8));
  const bitspmv_dense_layout good = layout(BITSPMV_ORDER_ROW_MAJOR, 2, 2, 0);
  REFUSES(bitspmv_multiply_many(a, x, 4, NULL, y, 4, &good, NULL), "x_layout is a null");
  REFUSES(bitspmv_multiply_many(a, x, 3, &good, y, 4, &good, NULL), "X has 3 elements, too few");
  REFUSES(bitspmv_multiply_many(a, x, 4, &good, y, 3, &good, NULL), "Y has 3 elements, too few");
  REFUSES(bitspmv_multiply_many(a, y, 4, &good, y, 4, &good, NULL), "X and Y overlap");

  bitspmv_dense_layout bad = layout(2, 2, 2, 0);
  REFUSES(bitspmv_multiply_many(a, x, 4, &good, y, 4, &bad, NULL), "Y's order has the unknown");
  bad = layout(BITSPMV_ORDER_ROW_MAJOR, 1, 2, 0);
  REFUSES(bitspmv_multiply_many(a, x, 4, &bad, y, 4, &good, NULL), "X has 1 rows");
  bad.size = 0;
  REFUSES(bitspmv_multiply_many(a, x, 4, &good, y, 4, &bad, NULL), "y_layout has the size 0");
  CHECK(device_holds(y, BITSPMV_F64, NUMBERS(5, 6, 7, 8)));
}

/* With x = (1, 10), A·x is (21, 30). */
static void relax_with_no_part_and_with_all(void) {
  for (int type = BITSPMV_F64; type <= BITSPMV_COMPLEX_F32; ++type) {
    const bitspmv_matrix* const a = square_matrix(type);
    const void* const x = device_array(type, NUMBERS(1, 10));
    void* const y = device_array(type, NUMBERS(5, 6));
    SUCCEEDS(bitspmv_relax(a, x, 2, y, 2, NULL));
    CHECK(device_holds(y, type, NUMBERS(-20, -20)));

    bitspmv_relax_options options = BITSPMV_RELAX_OPTIONS_INIT;
    options.b = device_array(type, NUMBERS(22, 33));
    SUCCEEDS(bitspmv_relax(a, x, 2, y, 2, &options));
    CHECK(device_holds(y, type, NUMBERS(2, 13)));

    options.scale = device_array(type, NUMBERS(4, 5));
    options.alpha = host_array(type, NUMBERS(2));
    options.beta = host_array(type, NUMBERS(-1));
    options.gamma = device_array(type, NUMBERS(3));
    options.gamma_on_device = 1;
    SUCCEEDS(bitspmv_workspace_create(a, &options.workspace));
    SUCCEEDS(bitspmv_relax(a, x, 2, y, 2, &options));
    CHECK(device_holds(y, type, NUMBERS(9, 47)));
    REFUSES(bitspmv_relax(square_matrix(type), x, 2, y, 2, &options), "another matrix");
    bitspmv_workspace_destroy(options.workspace);
  }
}

static void bad_sweeps_leave_y_alone(void) {
  const bitspmv_view view = wide_view(BITSPMV_F64);
  const bitspmv_matrix* const wide = build(&view, BITSPMV_F64, device_options());
  const bitspmv_matrix* const a = square_matrix(BITSPMV_F64);
  const void* const x = device_array(BITSPMV_F64, NUMBERS(1, 2, 3));
  void* const y = device_array(BITSPMV_F64, NUMBERS(5, 6));
  REFUSES(bitspmv_relax(wide, x, 3, y, 2, NULL), "bitspmv_relax needs a square");
  REFUSES(bitspmv_relax(a, x, 3, y, 2, NULL), "x has 3 elements");
  bitspmv_relax_options options = BITSPMV_RELAX_OPTIONS_INIT;
  options.scale = y;
  REFUSES(bitspmv_relax(a, x, 2, y, 2, &options), "scale and y overlap");
  options.gamma_on_device = 1;
  REFUSES(bitspmv_relax(a, x, 2, y, 2, &options), "gamma is a null");
  CHECK(device_holds(y, BITSPMV_F64, NUMBERS(5, 6)));
}

void run_many_tests(void) {
  run(either_order_with_gaps);
  run(counts_of_vectors);
  run(bad_layouts_leave_y_alone);
  run(relax_with_no_part_and_with_all);
  run(bad_sweeps_leave_y_alone);
}
