! Bad input gets a message in Fortran's terms, and leaves the results alone.
module refusal_test
  use harness
  implicit none
  private
  public :: run_refusal_tests

  integer, parameter :: offsets(*) = [1, 3, 4], columns(*) = [1, 2, 2], rows(*) = [1, 1, 2]
  real(c_double), parameter :: values(*) = [1, 2, 3]

contains

  subroutine run_refusal_tests()
    subject = "refusals"
    call test_bad_matrices()
    call test_bad_products()
    call test_bad_queries()
    call test_bad_gpu_memory()
    if (is_on_gpu()) call test_bad_gpu_products()
  end subroutine

  subroutine refuses(form, ia, ja, cause, symmetry)
    integer(c_int), intent(in) :: form
    integer, intent(in) :: ia(:), ja(:)
    character(len=*), intent(in) :: cause
    integer(c_int), intent(in), optional :: symmetry
    type(bitspmv_matrix) :: a
    call bitspmv_create(a, form, 2, 2, ia, ja, values, bitspmv_build_options(device=device), &
                        symmetry, status=status)
    call check_refused(cause)
  end subroutine

  subroutine test_bad_matrices()
    type(bitspmv_matrix) :: a
    integer :: i

    call refuses(BITSPMV_CSR, offsets(:2), columns, "offsets has 2 elements, but 2 rows need 3")
    call refuses(BITSPMV_CSC, [offsets, 4], rows, "offsets has 4 elements, but 2 columns need 3")
    call refuses(BITSPMV_CSR, offsets, columns(:2), "columns has 2 elements, but values has 3")
    call refuses(BITSPMV_CSC, offsets, rows(:1), "row_indices has 1 elements, but values has 3")
    call refuses(BITSPMV_COO, rows(:2), columns, "row_indices has 2 elements, but values has 3")
    call refuses(BITSPMV_COO, rows, columns(:2), "columns has 2 elements, but values has 3")
    call refuses(7_c_int, offsets, columns, "form has the unknown value 7")

    call refuses(BITSPMV_CSR, offsets - 1, columns, "offsets(1) is 0, but must equal the base, 1")
    call refuses(BITSPMV_CSR, [1, 5, 4], columns, "offsets(3) is 4 after 5")
    call refuses(BITSPMV_CSR, offsets, [1, 2, 3], "columns(3) is 3 in row 2")
    call refuses(BITSPMV_COO, [0, 1, 2], columns, "row_indices(1) is 0")
    call refuses(BITSPMV_COO, rows, [1, 2, 1], "values(3) lies below the diagonal and values(2)", &
                 BITSPMV_SYMMETRIC)
    call bitspmv_create(a, BITSPMV_COO, 9, 10, [(i, i=1, 10)], [(i, i=1, 10)], &
                        spread(values(1), 1, 10), status=status)
    call check_refused("row_indices(10) is 10, out of range")

    call bitspmv_create(a, BITSPMV_COO, 2, 2, int(rows, c_int64_t), columns, values, status=status)
    call check_refused("row_indices and columns must be of one kind")
    call bitspmv_create(a, BITSPMV_CSR, 2.0, 2, offsets, columns, values, status=status)
    call check_refused("rows must be an integer")
    call bitspmv_create(a, BITSPMV_CSR, -1, 2, offsets, columns, values, status=status)
    call check_refused("rows is -1")
    call bitspmv_create(a, BITSPMV_CSR, 2, 2_c_int64_t**32 + 2, offsets, columns, values, &
                        status=status)
    call check_refused("cols is 4294967298")
    call bitspmv_create(a, BITSPMV_CSR, 2, 2, offsets, columns, values, type=BITSPMV_F32, &
                        status=status)
    call check_refused("does not go with vectors of BITSPMV_F32")

    call refuses_options(bitspmv_build_options(threads=-2), "threads is -2")
    call refuses_options(bitspmv_build_options(vectors=-3), "vectors is -3")
    call refuses_options(bitspmv_build_options(expected_products=-4), "expected_products is -4")
  contains
    subroutine refuses_options(options, cause)
      type(bitspmv_build_options), intent(in) :: options
      character(len=*), intent(in) :: cause
      call bitspmv_create(a, BITSPMV_CSR, 2, 2, offsets, columns, values, options, status=status)
      call check_refused(cause)
    end subroutine
  end subroutine

  subroutine test_bad_products()
    type(bitspmv_matrix) :: a
    real(c_double) :: x(3, 3), y(3, 3), number
    real(c_float) :: single(2, 2)
    complex(c_double) :: z(2, 2)

    call bitspmv_create(a, BITSPMV_CSR, 2, 2, offsets, columns, values)
    x = 1
    y = 9
    number = 9
    call bitspmv_multiply(a, x(:, 1), y(1, :2), status=status)
    call check_refused("x has 3 elements, but the matrix has 2 columns")
    call bitspmv_multiply_dot(a, x(:2, 1), y(:1, 1), number, status=status)
    call check_refused("y has 1 elements, but the matrix has 2 rows")
    call bitspmv_residual(a, x(:2, 1), x(:1, 2), y(:2, 1), number, status=status)
    call check_refused("b has 1 elements, but r has 2")
    call bitspmv_relax(a, x(:2, 1), y(:2, 1), b=x(:0, 2), status=status)
    call check_refused("b has 0 elements, but y has 2")
    call bitspmv_relax(a, x(:2, 1), y(:2, 1), scale=x(:, 2), status=status)
    call check_refused("scale has 3 elements, but y has 2")
    call bitspmv_multiply(a, y(:2, 1), y(2:, 1), status=status)
    call check_refused("x and y overlap")
    call bitspmv_multiply(a, x(:2, 1), y(:2, 1), alpha_on_device=.true., status=status)
    call check_refused("alpha is a null pointer")
    call bitspmv_multiply(a, x(:2, 1), y(:2, 1), op=BITSPMV_OP_TRANSPOSE, status=status)
    call check_refused("with options%transpose = .true., call bitspmv_prepare_transpose()")

    call bitspmv_multiply_many(a, x, y(:2, :), status=status)
    call check_refused("X has 3 rows, but the matrix has 2 columns")
    call bitspmv_multiply_many(a, x(:2, :2), y(::2, :), status=status)
    call check_refused("X has 2 columns, but Y has 3")
    call bitspmv_multiply_many(a, x(:2, :), y(:2, :), y_order=5_c_int, status=status)
    call check_refused("y_order has the unknown value 5")
    call check(all(abs([y, number] - 9) <= 0), "a refusal leaves the results alone")

    single = 0
    z = 0
    call bitspmv_multiply(a, single(:, 1), single(:, 2), status=status)
    call check_refused("x is real(c_float), but this matrix needs real(c_double)")
    call bitspmv_multiply_many(a, z(:, 1:1), z(:, 2:2), status=status)
    call check_refused("x is complex(c_double), but this matrix needs real(c_double)")
    call bitspmv_destroy(a)
  end subroutine

  subroutine test_bad_queries()
    type(bitspmv_matrix) :: a
    type(bitspmv_info) :: info
    type(bitspmv_range) :: range
    integer, allocatable :: ia(:), ja(:)
    real(c_double), allocatable :: stored(:)
    real(c_float), allocatable :: single(:)
    real(c_double) :: diagonal(3)

    call bitspmv_get_info(a, info, status)
    call check_refused("the matrix has not been created")
    call bitspmv_prepare_transpose(a, status=status)
    call check_refused("the matrix has not been created")

    call bitspmv_create(a, BITSPMV_CSR, 2, 2, offsets, columns, values)
    call bitspmv_get_range(a, 0, range, status)
    call check_refused("index is 0, but the plan has 1 ranges, which count from 1")
    call bitspmv_get_range(a, 2, range, status)
    call check_refused("index is 2")
    call bitspmv_prepare_vectors(a, -1, status=status)
    call check_refused("vectors is -1")
    call bitspmv_update_values(a, values, status=status)
    call check_refused("built with options%updatable = .true.")
    call bitspmv_update_values(a, real(values, c_float), status=status)
    call check_refused("values is real(c_float), but this matrix needs real(c_double)")
    call bitspmv_to_csr(a, ia, ja, single, status=status)
    call check_refused("values is real(c_float), but this matrix needs real(c_double)")
    call bitspmv_to_csr(a, ia, ja, stored, base=2_c_int, status=status)
    call check_refused("base is 2, but must be 0 or 1")
    call bitspmv_diagonal(a, diagonal, status=status)
    call check_refused("has 3 elements, but the matrix has 2 on its diagonal")
    single = [0, 0]
    call bitspmv_diagonal(a, single, status=status)
    call check_refused("diagonal is real(c_float)")
    call bitspmv_destroy(a)
  end subroutine

  subroutine test_bad_gpu_memory()
    type(c_ptr) :: memory
    integer :: to(2, 3), from(2, 3)

    from = 0
    call bitspmv_gpu_allocate(-8, memory, status=status)
    call check_refused("bytes is -8")
    call bitspmv_gpu_allocate(8, memory, ordinal=1000_c_int, status=status)
    call check(status%code /= BITSPMV_OK .and. .not. c_associated(memory), "there is no such GPU")
    call bitspmv_gpu_copy(to(:, 1), from(:1, 1), status=status)
    call check_refused("to is 2 x 1, but from is 1 x 1")
    call bitspmv_gpu_copy(to(1, :2), from(:, 1), status=status)
    call check_refused("to is not contiguous")
    call bitspmv_gpu_copy(to(:, :2), from(:, ::2), status=status)
    call check_refused("from is not contiguous")
  end subroutine

  ! The host would crash if it tried to pack these.
  subroutine test_bad_gpu_products()
    type(bitspmv_matrix) :: a
    real(c_double), pointer :: x(:, :), y(:, :)

    call c_f_pointer(device_memory(9*8), x, [3, 3])
    call c_f_pointer(device_memory(9*8), y, [3, 3])
    call bitspmv_create(a, BITSPMV_CSR, 2, 2, offsets, columns, x(1, :), &
                        bitspmv_build_options(device=device), status=status)
    call check_refused("values is not contiguous")
    call bitspmv_create(a, BITSPMV_CSR, 2, 2, offsets, columns, values, &
                        bitspmv_build_options(device=device))
    call bitspmv_multiply(a, x(::2, 1), y(:2, 1), status=status)
    call check_refused("x is not contiguous")
    call bitspmv_multiply_many(a, x(:2, :), y(::2, :), status=status)
    call check_refused("y needs a stride of 1 in its first dimension")
    call bitspmv_destroy(a)
    call release_memory()
  end subroutine
end module
