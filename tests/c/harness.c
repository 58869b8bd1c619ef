#include "tests/c/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int device;

static int checks;
static int failures;

enum { max_owned = 512 };
static struct {
  void* object;
  void (*release)(void*);
} owned[max_owned];
static int owned_count;

static void* own(void* object, void (*release)(void*)) {
  if (object == NULL || owned_count == max_owned) {
    fprintf(stderr, "cannot go on: %s\n", bitspmv_last_error());
    exit(EXIT_FAILURE);
  }
  owned[owned_count].object = object;
  owned[owned_count++].release = release;
  return object;
}

void run(void (*test)(void)) {
  test();
  while (owned_count > 0) {
    --owned_count;
    owned[owned_count].release(owned[owned_count].object);
  }
}

void check(bool holds, const char* text, const char* file, int line) {
  ++checks;
  if (holds) return;
  ++failures;
  fprintf(stderr, "%s:%d: failed: %s\n  last error: %s\n", file, line, text, bitspmv_last_error());
}

bool fails(bitspmv_status status, bitspmv_status expected, const char* cause) {
  return status == expected && strstr(bitspmv_last_error(), cause) != NULL;
}

static size_t size_of(int type) {
  return type == BITSPMV_F32 ? 4 : type == BITSPMV_COMPLEX_F64 ? 16 : 8;
}

void* host_array(int type, const Number* numbers, size_t count) {
  void* const array = own(malloc(count * size_of(type)), free);
  for (size_t i = 0; i < count; ++i) {
    if (type == BITSPMV_F32) ((float*)array)[i] = (float)numbers[i];
    if (type == BITSPMV_F64) ((double*)array)[i] = (double)numbers[i];
    if (type == BITSPMV_COMPLEX_F32) ((float complex*)array)[i] = (float complex)numbers[i];
    if (type == BITSPMV_COMPLEX_F64) ((double complex*)array)[i] = numbers[i];
  }
  return array;
}

void* device_copy(const void* host, size_t bytes) {
  if (device == BITSPMV_DEVICE_CPU) return memcpy(own(malloc(bytes), free), host, bytes);
  void* array = NULL;
  SUCCEEDS(bitspmv_gpu_allocate(bytes, BITSPMV_CURRENT_GPU, &array));
  SUCCEEDS(bitspmv_gpu_copy(own(array, bitspmv_gpu_free), host, bytes, BITSPMV_CURRENT_GPU, NULL));
  return array;
}

void* device_array(int type, const Number* numbers, size_t count) {
  return device_copy(host_array(type, numbers, count), count * size_of(type));
}

bool host_holds(const void* array, int type, const Number* expected, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    const Number found = type == BITSPMV_F32           ? ((const float*)array)[i]
                         : type == BITSPMV_F64         ? ((const double*)array)[i]
                         : type == BITSPMV_COMPLEX_F32 ? ((const float complex*)array)[i]
                                                       : ((const double complex*)array)[i];
    if (found != expected[i]) return false;
  }
  return true;
}

bool device_holds(const void* array, int type, const Number* expected, size_t count) {
  if (device == BITSPMV_DEVICE_CPU) return host_holds(array, type, expected, count);
  const size_t bytes = count * size_of(type);
  void* const host = own(malloc(bytes), free);
  return bitspmv_gpu_copy(host, array, bytes, BITSPMV_CURRENT_GPU, NULL) == BITSPMV_OK &&
         host_holds(host, type, expected, count);
}

bitspmv_build_options device_options(void) {
  bitspmv_build_options options = BITSPMV_BUILD_OPTIONS_INIT;
  options.device = device;
  return options;
}

static void destroy(void* matrix) { bitspmv_destroy(matrix); }

bitspmv_matrix* build(const bitspmv_view* view, int type, bitspmv_build_options options) {
  bitspmv_matrix* matrix = NULL;
  SUCCEEDS(bitspmv_create(view, type, &options, &matrix));
  return own(matrix, destroy);
}

bitspmv_view wide_view(int value_type) {
  static const int32_t offsets[] = {0, 2, 4};
  static const int32_t columns[] = {0, 1, 1, 2};
  bitspmv_view view = BITSPMV_VIEW_INIT;
  view.value_type = value_type;
  view.rows = 2;
  view.cols = 3;
  view.entries = 4;
  view.offsets = offsets;
  view.columns = columns;
  view.values = host_array(value_type, NUMBERS(1, 2, 3, 4));
  return view;
}

int main(int argc, char** argv) {
  device = argc > 1 && strcmp(argv[1], "gpu") == 0 ? BITSPMV_DEVICE_CUDA : BITSPMV_DEVICE_CPU;
  if (device == BITSPMV_DEVICE_CUDA && bitspmv_gpu_count() == 0) {
    const char* const required = getenv("BITSPMV_REQUIRE_GPU");
    puts("there is no usable GPU");
    return required != NULL && *required != 0 && strcmp(required, "0") != 0 ? EXIT_FAILURE
                                                                            : BITSPMV_SKIP_STATUS;
  }
  run_interface_tests();
  run_many_tests();
  run_message_tests();
  run_refusal_tests();
  printf("%d of %d checks passed\n", checks - failures, checks);
  return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
