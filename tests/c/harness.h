/* What the C tests share. Numbers are written as double complex, and converted to the type under
 * test; all are small integers, so every result is exact. */
#ifndef BITSPMV_TESTS_C_HARNESS_H
#define BITSPMV_TESTS_C_HARNESS_H

#include <complex.h>
#include <stdbool.h>

#include "bitspmv/bitspmv.h"

#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)
#define SUCCEEDS(call) CHECK((call) == BITSPMV_OK)
#define REFUSES(call, cause) CHECK(fails(call, BITSPMV_ERROR_BAD_INPUT, cause))
#define NUMBERS(...) \
  (const Number[]){__VA_ARGS__}, sizeof((const Number[]){__VA_ARGS__}) / sizeof(Number)

typedef double complex Number;

/* The device under test. */
extern int device;

void check(bool holds, const char* text, const char* file, int line);
bool fails(bitspmv_status status, bitspmv_status expected, const char* cause);

/* Arrays, in host memory or the device's, that last until the case ends. */
void* host_array(int type, const Number* numbers, size_t count);
void* device_array(int type, const Number* numbers, size_t count);
void* device_copy(const void* host, size_t bytes);
bool host_holds(const void* array, int type, const Number* expected, size_t count);
bool device_holds(const void* array, int type, const Number* expected, size_t count);

bitspmv_build_options device_options(void);
/* A matrix that lasts until the case ends. A failure ends the program. */
bitspmv_matrix* build(const bitspmv_view* view, int type, bitspmv_build_options options);

/* 1 2 .
 * . 3 4, as CSR */
bitspmv_view wide_view(int value_type);

void run(void (*test)(void));
void run_interface_tests(void);
void run_many_tests(void);
void run_message_tests(void);
void run_refusal_tests(void);

#endif
