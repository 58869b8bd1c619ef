! A product of contiguous vectors, or of blocks with a leading dimension, allocates nothing, and so
! copies nothing. The linker sends the module's calls of malloc here.
module counted_malloc
  use, intrinsic :: iso_c_binding
  implicit none
  integer, volatile :: allocations = 0
  ! Requests of this size fail.
  integer(c_size_t), volatile :: refused_bytes = -1

  interface
    type(c_ptr) function real_malloc(bytes) bind(c, name="__real_malloc")
      import
      integer(c_size_t), value :: bytes
    end function
  end interface
contains
  type(c_ptr) function malloc(bytes) bind(c, name="__wrap_malloc")
    integer(c_size_t), value :: bytes
    allocations = allocations + 1
    malloc = c_null_ptr
    if (bytes /= refused_bytes) malloc = real_malloc(bytes)
  end function
end module

program allocation_test
  use bitspmv
  use counted_malloc
  implicit none
  integer, parameter :: n = 75
  integer :: i
  integer, parameter :: each(*) = [(i, i=1, n)]
  type(bitspmv_matrix) :: a
  type(bitspmv_workspace) :: workspace
  type(bitspmv_status) :: status
  real(c_double) :: x(2*n, 2*n), y(2*n, 2*n), number
  real(c_double), allocatable :: values(:)
  integer, allocatable :: ia(:), ja(:)

  x = 1
  y = 0
  call bitspmv_create(a, BITSPMV_COO, n, n, each, each, x(:n, 1), bitspmv_build_options(vectors=3))
  call bitspmv_workspace_create(a, workspace)

  allocations = 0
  call bitspmv_multiply(a, x(:n, 1), y(:n, 1), workspace=workspace, status=status)
  call bitspmv_multiply_dot(a, x(:n, 1), y(:n, 1), number, status=status)
  call bitspmv_residual(a, x(:n, 1), x(:n, 2), y(:n, 1), number, status=status)
  call bitspmv_relax(a, x(:n, 1), y(:n, 1), x(:n, 2), x(:n, 3), status=status)
  call bitspmv_multiply_many(a, x(:3, :n), y(:n, 1:5:2), x_order=BITSPMV_ORDER_ROW_MAJOR)
  if (allocations /= 0) error stop "a product allocated"

  call bitspmv_multiply(a, x(::2, 1), y(:n, 1))
  if (allocations /= 1) error stop "a strided vector should take one copy"

  refused_bytes = n*c_sizeof(number)
  call bitspmv_multiply(a, x(::2, 1), y(:n, 1), status=status)
  if (status%code /= BITSPMV_ERROR_OUT_OF_MEMORY) error stop "a copy's failure was not reported"
  call bitspmv_to_csr(a, ia, ja, values, status=status)
  if (status%code /= BITSPMV_ERROR_OUT_OF_MEMORY) error stop "an export's failure was not reported"
  refused_bytes = -1
  call bitspmv_workspace_destroy(workspace)
  call bitspmv_destroy(a)
end program
