! The structs and functions of bitspmv.h, with c_ for bitspmv_. A test compares the two files.
! No field has a default, so code that overlooks a new one does not compile.
module bitspmv_detail_c
  use, intrinsic :: iso_c_binding
  implicit none

  type, bind(c) :: c_view
    integer(c_size_t) :: size
    integer(c_int) :: form, value_type, index_type, offset_type, base, symmetry
    integer(c_int64_t) :: rows, cols, entries
    type(c_ptr) :: offsets, row_indices, columns, values
  end type

  type, bind(c) :: c_build_options
    integer(c_size_t) :: size
    integer(c_int) :: device, ordinal, blocks, accumulate, transpose, updatable, compress, threads
    type(c_ptr) :: stream
    integer(c_int64_t) :: expected_products, vectors
  end type

  type, bind(c) :: c_multiply_options
    integer(c_size_t) :: size
    integer(c_int) :: op, alpha_on_device, beta_on_device, result_on_device
    type(c_ptr) :: alpha, beta, stream, workspace
  end type

  type, bind(c) :: c_dense_layout
    integer(c_size_t) :: size
    integer(c_int) :: order
    integer(c_int64_t) :: rows, cols, stride
  end type

  type, bind(c) :: c_relax_options
    integer(c_size_t) :: size
    integer(c_int) :: alpha_on_device, beta_on_device, gamma_on_device
    type(c_ptr) :: b, scale, alpha, beta, gamma, stream, workspace
  end type

  type, bind(c) :: c_info
    integer(c_size_t) :: size
    integer(c_int) :: type, device, ordinal, storage
    integer(c_int64_t) :: rows, cols, entries, blocks, bytes, ranges
    integer(c_int64_t) :: mirrored_entries, windowed_blocks
    integer(c_int) :: node_size, has_local_tables, is_reordered, slabs
  end type

  type, bind(c) :: c_range
    integer(c_size_t) :: size
    integer(c_int) :: kind
    integer(c_int64_t) :: first_row, rows, entries
  end type

  interface
    type(c_ptr) function c_last_error() bind(c, name="bitspmv_last_error")
      import
    end function

    type(c_ptr) function c_version() bind(c, name="bitspmv_version")
      import
    end function

    integer(c_int) function c_create(view, type, options, matrix) bind(c, name="bitspmv_create")
      import
      type(c_view), intent(in) :: view
      integer(c_int), value :: type
      type(c_build_options), intent(in) :: options
      type(c_ptr), intent(out) :: matrix
    end function

    integer(c_int) function c_create_from_file(path, type, options, matrix) &
        bind(c, name="bitspmv_create_from_file")
      import
      character(kind=c_char), intent(in) :: path(*)
      integer(c_int), value :: type
      type(c_build_options), intent(in) :: options
      type(c_ptr), intent(out) :: matrix
    end function

    subroutine c_destroy(matrix) bind(c, name="bitspmv_destroy")
      import
      type(c_ptr), value :: matrix
    end subroutine

    integer(c_int) function c_prepare_transpose(matrix, stream) &
        bind(c, name="bitspmv_prepare_transpose")
      import
      type(c_ptr), value :: matrix, stream
    end function

    integer(c_int) function c_prepare_vectors(matrix, vectors, stream) &
        bind(c, name="bitspmv_prepare_vectors")
      import
      type(c_ptr), value :: matrix, stream
      integer(c_int64_t), value :: vectors
    end function

    integer(c_int) function c_update_values(matrix, values, count, stream) &
        bind(c, name="bitspmv_update_values")
      import
      type(c_ptr), value :: matrix, values, stream
      integer(c_size_t), value :: count
    end function

    integer(c_int) function c_workspace_create(matrix, workspace) &
        bind(c, name="bitspmv_workspace_create")
      import
      type(c_ptr), value :: matrix
      type(c_ptr), intent(out) :: workspace
    end function

    subroutine c_workspace_destroy(workspace) bind(c, name="bitspmv_workspace_destroy")
      import
      type(c_ptr), value :: workspace
    end subroutine

    integer(c_int) function c_multiply(matrix, x, x_count, y, y_count, options) &
        bind(c, name="bitspmv_multiply")
      import
      type(c_ptr), value :: matrix, x, y
      integer(c_size_t), value :: x_count, y_count
      type(c_multiply_options), intent(in) :: options
    end function

    integer(c_int) function c_multiply_dot(matrix, x, x_count, y, y_count, dot, options) &
        bind(c, name="bitspmv_multiply_dot")
      import
      type(c_ptr), value :: matrix, x, y, dot
      integer(c_size_t), value :: x_count, y_count
      type(c_multiply_options), intent(in) :: options
    end function

    integer(c_int) function c_residual(matrix, x, x_count, b, r, r_count, norm, options) &
        bind(c, name="bitspmv_residual")
      import
      type(c_ptr), value :: matrix, x, b, r, norm
      integer(c_size_t), value :: x_count, r_count
      type(c_multiply_options), intent(in) :: options
    end function

    integer(c_int) function c_multiply_many(matrix, x, x_count, x_layout, y, y_count, y_layout, &
                                            options) bind(c, name="bitspmv_multiply_many")
      import
      type(c_ptr), value :: matrix, x, y
      integer(c_size_t), value :: x_count, y_count
      type(c_dense_layout), intent(in) :: x_layout, y_layout
      type(c_multiply_options), intent(in) :: options
    end function

    integer(c_int) function c_relax(matrix, x, x_count, y, y_count, options) &
        bind(c, name="bitspmv_relax")
      import
      type(c_ptr), value :: matrix, x, y
      integer(c_size_t), value :: x_count, y_count
      type(c_relax_options), intent(in) :: options
    end function

    integer(c_int) function c_get_info(matrix, info) bind(c, name="bitspmv_get_info")
      import
      type(c_ptr), value :: matrix
      type(c_info), intent(inout) :: info
    end function

    integer(c_int) function c_get_range(matrix, index, range) bind(c, name="bitspmv_get_range")
      import
      type(c_ptr), value :: matrix
      integer(c_int64_t), value :: index
      type(c_range), intent(inout) :: range
    end function

    integer(c_int) function c_to_csr(matrix, offsets, offset_count, columns, values, entries, &
                                     stream) bind(c, name="bitspmv_to_csr")
      import
      type(c_ptr), value :: matrix, values, stream
      integer(c_int64_t), intent(out) :: offsets(*)
      integer(c_int32_t), intent(out) :: columns(*)
      integer(c_size_t), value :: offset_count, entries
    end function

    integer(c_int) function c_diagonal(matrix, diagonal, count, on_device, stream) &
        bind(c, name="bitspmv_diagonal")
      import
      type(c_ptr), value :: matrix, diagonal, stream
      integer(c_size_t), value :: count
      integer(c_int), value :: on_device
    end function

    integer(c_int) function c_gpu_count() bind(c, name="bitspmv_gpu_count")
      import
    end function

    integer(c_int) function c_gpu_allocate(bytes, ordinal, memory) &
        bind(c, name="bitspmv_gpu_allocate")
      import
      integer(c_size_t), value :: bytes
      integer(c_int), value :: ordinal
      type(c_ptr), intent(out) :: memory
    end function

    subroutine c_gpu_free(memory) bind(c, name="bitspmv_gpu_free")
      import
      type(c_ptr), value :: memory
    end subroutine

    integer(c_int) function c_gpu_copy(to, from, bytes, ordinal, stream) &
        bind(c, name="bitspmv_gpu_copy")
      import
      type(c_ptr), value :: to, from, stream
      integer(c_size_t), value :: bytes
      integer(c_int), value :: ordinal
    end function
  end interface
end module
