/* The C interface. It needs C99 and no CUDA header, and follows the C++ one name for name.
 *
 * A vector is an address and a count of elements. A complex element is two numbers, the real part
 * first. Start every struct from its BITSPMV_*_INIT: the `size` that this sets lets later releases
 * append fields and still serve programs that were compiled before. */
#ifndef BITSPMV_BITSPMV_H
#define BITSPMV_BITSPMV_H

#include <stddef.h>
#include <stdint.h>

#include "bitspmv/version.h"

struct CUstream_st;

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Status ---- */

typedef enum bitspmv_status {
  BITSPMV_OK = 0,
  BITSPMV_ERROR_BAD_INPUT = 1,     /* an argument or a file */
  BITSPMV_ERROR_OUT_OF_MEMORY = 2, /* on the host or on the GPU */
  BITSPMV_ERROR_GPU = 3,           /* there is none to use, or CUDA failed */
  BITSPMV_ERROR_INTERNAL = 4       /* anything else */
} bitspmv_status;

/* The cause of this thread's latest failure, or "". Its next failure overwrites the text. */
const char* bitspmv_last_error(void);

/* The version of the library that is running, as "major.minor.patch". */
const char* bitspmv_version(void);

/* ---- Constants, which are passed as int ---- */

enum { BITSPMV_F64 = 0, BITSPMV_F32 = 1, BITSPMV_COMPLEX_F64 = 2, BITSPMV_COMPLEX_F32 = 3 };
enum { BITSPMV_INT32 = 0, BITSPMV_INT64 = 1, BITSPMV_UINT32 = 2, BITSPMV_UINT64 = 3 };
enum { BITSPMV_CSR = 0, BITSPMV_CSC = 1, BITSPMV_COO = 2 };
enum { BITSPMV_GENERAL = 0, BITSPMV_SYMMETRIC = 1, BITSPMV_HERMITIAN = 2 };
enum { BITSPMV_DEVICE_CPU = 0, BITSPMV_DEVICE_CUDA = 1 };
enum { BITSPMV_CURRENT_GPU = -1 };
enum {
  BITSPMV_BLOCKS_AUTOMATIC = 0,
  BITSPMV_BLOCKS_TILE = 1,
  BITSPMV_BLOCKS_BAND = 2,
  BITSPMV_BLOCKS_SEGMENT = 3
};
enum { BITSPMV_ACCUMULATE_SEGMENTED = 0, BITSPMV_ACCUMULATE_ATOMIC = 1 };
enum { BITSPMV_OP_NONE = 0, BITSPMV_OP_TRANSPOSE = 1, BITSPMV_OP_ADJOINT = 2 };
enum { BITSPMV_ORDER_ROW_MAJOR = 0, BITSPMV_ORDER_COLUMN_MAJOR = 1 };
enum {
  BITSPMV_STORAGE_FULL = 0,
  BITSPMV_STORAGE_FP32 = 1,
  BITSPMV_STORAGE_TABLE = 2,
  BITSPMV_STORAGE_UNIFORM = 3
};

typedef struct bitspmv_matrix bitspmv_matrix;
typedef struct bitspmv_workspace bitspmv_workspace;
/* The same type as cudaStream_t. Null is CUDA's legacy default stream. */
typedef struct CUstream_st* bitspmv_stream;

/* ---- Building ---- */

/* A matrix in the caller's arrays. They are in host memory; for a GPU matrix, each may be in that
 * GPU's memory instead. The index array that the form lacks is ignored. */
typedef struct bitspmv_view {
  size_t size;
  int form;        /* BITSPMV_CSR, _CSC or _COO */
  int value_type;  /* BITSPMV_F64, ... */
  int index_type;  /* of row_indices and columns: BITSPMV_INT32, ... */
  int offset_type; /* of offsets */
  int base;        /* 0 or 1: what the offsets and the indices count from */
  int symmetry;    /* other than BITSPMV_GENERAL, the arrays hold one triangle */
  int64_t rows;
  int64_t cols;
  int64_t entries;         /* the length of row_indices, columns and values */
  const void* offsets;     /* rows + 1 for CSR, cols + 1 for CSC */
  const void* row_indices; /* CSC and COO */
  const void* columns;     /* CSR and COO */
  const void* values;
} bitspmv_view;
/* General 0-based CSR of doubles, with 32-bit offsets and indices. */
#define BITSPMV_VIEW_INIT \
  { sizeof(bitspmv_view), 0, 0, 0, 0, 0, 0, 0, 0, 0, NULL, NULL, NULL, NULL }

typedef struct bitspmv_build_options {
  size_t size;
  int device;            /* BITSPMV_DEVICE_* */
  int ordinal;           /* which GPU; BITSPMV_CURRENT_GPU by default */
  int blocks;            /* BITSPMV_BLOCKS_* */
  int accumulate;        /* BITSPMV_ACCUMULATE_* */
  int transpose;         /* nonzero: also build the transposed plan, a second copy */
  int updatable;         /* nonzero: allow bitspmv_update_values; it turns compress off */
  int compress;          /* 1 by default: store values in fewer bytes where that loses nothing */
  int threads;           /* for the build and for CPU products; 0 follows OpenMP */
  bitspmv_stream stream; /* carries the build's GPU work */
  int64_t expected_products; /* the build takes only steps that pay within them; 0 is 1000 */
  int64_t vectors;           /* the most that bitspmv_multiply_many has scratch for; 0 is 1 */
} bitspmv_build_options;
#define BITSPMV_BUILD_OPTIONS_INIT \
  { sizeof(bitspmv_build_options), 0, BITSPMV_CURRENT_GPU, 0, 0, 0, 0, 1, 0, NULL, 0, 0 }

/* Builds a matrix that owns a copy of the data. `type` is that of its vectors and scalars: the
 * values' type, or BITSPMV_F64 over BITSPMV_F32 values. Null options are the defaults, here and
 * below. On failure *matrix is null. */
bitspmv_status bitspmv_create(const bitspmv_view* view, int type,
                              const bitspmv_build_options* options, bitspmv_matrix** matrix);

/* The same from a file, whose values are read as `type`. It cannot be updatable. The format is
 * recognised by content: Matrix Market, Harwell-Boeing, Rutherford-Boeing, SciPy's .npz or PETSc's
 * binary format. */
bitspmv_status bitspmv_create_from_file(const char* path, int type,
                                        const bitspmv_build_options* options,
                                        bitspmv_matrix** matrix);

/* Null is allowed. Work that is queued on the matrix must have ended. */
void bitspmv_destroy(bitspmv_matrix* matrix);

/* Builds the transposed plan unless it is there already or not needed. Workspaces made before it
 * serve BITSPMV_OP_NONE only. No other thread may use the matrix during the call. */
bitspmv_status bitspmv_prepare_transpose(bitspmv_matrix* matrix, bitspmv_stream stream);

/* Makes scratch for that many vectors, unless there is enough. Workspaces and graphs made before it
 * stay valid, and keep their width. No other thread may use the matrix during the call. */
bitspmv_status bitspmv_prepare_vectors(bitspmv_matrix* matrix, int64_t vectors,
                                       bitspmv_stream stream);

/* Gives an updatable matrix new values, of the type and in the order that it was built from. From
 * GPU memory the work is queued in `stream`; from host memory it is done on return. A capture
 * refuses ordinary host memory, and its graph reads pinned memory at every replay. The caller must
 * order the update against products in other streams and threads. */
bitspmv_status bitspmv_update_values(bitspmv_matrix* matrix, const void* values, size_t count,
                                     bitspmv_stream stream);

/* ---- Products ---- */

/* Products that have distinct workspaces may overlap. On failure *workspace is null. */
bitspmv_status bitspmv_workspace_create(const bitspmv_matrix* matrix,
                                        bitspmv_workspace** workspace);
/* Null is allowed. */
void bitspmv_workspace_destroy(bitspmv_workspace* workspace);

/* A number "on device" is in the memory of the matrix's device. A GPU reads or writes it when the
 * product runs, so the call does not wait and a captured graph follows it. */
typedef struct bitspmv_multiply_options {
  size_t size;
  int op; /* BITSPMV_OP_* */
  int alpha_on_device;
  int beta_on_device;
  int result_on_device; /* the dot or the norm; if 0, the call waits for the stream */
  const void* alpha;    /* one element of the vectors' type; null is 1 */
  const void* beta;     /* likewise; null is 0 */
  bitspmv_stream stream;
  bitspmv_workspace* workspace; /* null uses the matrix's own scratch */
} bitspmv_multiply_options;
#define BITSPMV_MULTIPLY_OPTIONS_INIT \
  { sizeof(bitspmv_multiply_options), 0, 0, 0, 0, NULL, NULL, NULL, NULL }

/* y = alpha op(A) x + beta y, with x and y in the memory of the matrix's device. On a GPU the
 * product is queued, and the call returns without waiting for it. */
bitspmv_status bitspmv_multiply(const bitspmv_matrix* matrix, const void* x, size_t x_count,
                                void* y, size_t y_count, const bitspmv_multiply_options* options);

/* The same for a square matrix, with *dot = x^H y of the new y, of the vectors' type. */
bitspmv_status bitspmv_multiply_dot(const bitspmv_matrix* matrix, const void* x, size_t x_count,
                                    void* y, size_t y_count, void* dot,
                                    const bitspmv_multiply_options* options);

/* r = b - op(A) x, with r's 2-norm in *norm, a float or a double as the vectors' precision is.
 * b and r have r_count elements, and r may be b itself. alpha and beta must be null. */
bitspmv_status bitspmv_residual(const bitspmv_matrix* matrix, const void* x, size_t x_count,
                                const void* b, void* r, size_t r_count, void* norm,
                                const bitspmv_multiply_options* options);

/* How several vectors lie in an array, as the columns of a dense matrix. Element (i, j) is at
 * i * stride + j by rows, and at j * stride + i by columns. Gaps are neither read nor written. */
typedef struct bitspmv_dense_layout {
  size_t size;
  int order; /* BITSPMV_ORDER_* */
  int64_t rows;
  int64_t cols;   /* the number of vectors */
  int64_t stride; /* in elements; 0 means that there are no gaps */
} bitspmv_dense_layout;
#define BITSPMV_DENSE_LAYOUT_INIT \
  { sizeof(bitspmv_dense_layout), 0, 0, 0, 0 }

/* Y = alpha op(A) X + beta Y. Each count must reach its array's last element, and may go further.
 * More vectors than there is scratch for go in slices, which is slower. */
bitspmv_status bitspmv_multiply_many(const bitspmv_matrix* matrix, const void* x, size_t x_count,
                                     const bitspmv_dense_layout* x_layout, void* y, size_t y_count,
                                     const bitspmv_dense_layout* y_layout,
                                     const bitspmv_multiply_options* options);

typedef struct bitspmv_relax_options {
  size_t size;
  int alpha_on_device;
  int beta_on_device;
  int gamma_on_device;
  const void* b;     /* y_count elements, which may be x's or y's; null is 0 */
  const void* scale; /* y_count elements, which may be x's; null is 1 */
  const void* alpha; /* one element; null is 1 */
  const void* beta;  /* null is 0 */
  const void* gamma; /* null is 1 */
  bitspmv_stream stream;
  bitspmv_workspace* workspace;
} bitspmv_relax_options;
#define BITSPMV_RELAX_OPTIONS_INIT \
  { sizeof(bitspmv_relax_options), 0, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL }

/* y[i] = alpha scale[i] (b - A x)[i] + beta y[i] + gamma x[i] in one pass, for a square matrix. */
bitspmv_status bitspmv_relax(const bitspmv_matrix* matrix, const void* x, size_t x_count, void* y,
                             size_t y_count, const bitspmv_relax_options* options);

/* ---- Queries ---- */

typedef struct bitspmv_info {
  size_t size;
  int type; /* the vectors' */
  int device;
  int ordinal; /* of the GPU; 0 on the CPU */
  int storage; /* of the values: BITSPMV_STORAGE_* */
  int64_t rows;
  int64_t cols;
  int64_t entries; /* with duplicates merged, and both triangles and stored zeros counted */
  int64_t blocks;
  int64_t bytes;            /* values, bitmaps, offsets and padding */
  int64_t ranges;           /* how many bitspmv_get_range has */
  int64_t mirrored_entries; /* those that read their mirror image's value */
  int64_t windowed_blocks;  /* segments with 16-bit columns from several bases */
  int node_size;            /* the side of the node tiles; 0 if there are none */
  int has_local_tables;     /* `storage` is a table, and each run of values has its own */
  int is_reordered;         /* the ranges then count the rows in their stored order */
  int slabs;                /* ranges of columns that are multiplied in turn */
} bitspmv_info;
#define BITSPMV_INFO_INIT \
  { sizeof(bitspmv_info), 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 }

bitspmv_status bitspmv_get_info(const bitspmv_matrix* matrix, bitspmv_info* info);

/* Consecutive rows that are stored as one kind of block. */
typedef struct bitspmv_range {
  size_t size;
  int kind; /* BITSPMV_BLOCKS_TILE, _BAND or _SEGMENT */
  int64_t first_row;
  int64_t rows;
  int64_t entries;
} bitspmv_range;
#define BITSPMV_RANGE_INIT \
  { sizeof(bitspmv_range), 0, 0, 0, 0 }

bitspmv_status bitspmv_get_range(const bitspmv_matrix* matrix, int64_t index, bitspmv_range* range);

/* The stored entries as 0-based CSR with sorted rows, into rows + 1 offsets, and `entries` columns
 * and values of the vectors' type. The arrays may be wherever a view's may. It waits for the
 * stream. */
bitspmv_status bitspmv_to_csr(const bitspmv_matrix* matrix, int64_t* offsets, size_t offset_count,
                              int32_t* columns, void* values, size_t entries,
                              bitspmv_stream stream);

/* A[i][i] for i < count = min(rows, cols), zero where nothing is stored. On device it is queued
 * without waiting, but the first call may load a kernel. Otherwise it goes to host memory, and the
 * call waits for the stream. */
bitspmv_status bitspmv_diagonal(const bitspmv_matrix* matrix, void* diagonal, size_t count,
                                int on_device, bitspmv_stream stream);

/* ---- GPU memory, for programs that do not use CUDA themselves ---- */

/* 0 without a driver, if all GPUs are older than Turing, or in a build without CUDA. */
int bitspmv_gpu_count(void);

/* `bytes` zeros on that GPU. *memory is null on failure, and for 0 bytes. */
bitspmv_status bitspmv_gpu_allocate(size_t bytes, int ordinal, void** memory);
/* Null is allowed. */
void bitspmv_gpu_free(void* memory);
/* Copies to or from that GPU after the work already in `stream`, and waits for the copy. */
bitspmv_status bitspmv_gpu_copy(void* to, const void* from, size_t bytes, int ordinal,
                                bitspmv_stream stream);

#ifdef __cplusplus
}
#endif

#endif
