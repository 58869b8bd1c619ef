! Threads share a matrix, make and destroy their own, and each gets its own messages.
program threads_test
  use, intrinsic :: iso_c_binding, only: c_double
  use bitspmv
  implicit none
  type(bitspmv_matrix) :: shared
  integer :: i, failures

  call bitspmv_create(shared, BITSPMV_CSR, 1, 1, [1, 2], [1], [3.0_c_double])
  failures = 0
  !$omp parallel do num_threads(4) reduction(+:failures)
  do i = 2, 2000
    if (.not. works_alone(i)) failures = failures + 1
  end do
  call bitspmv_destroy(shared)
  if (failures > 0) error stop "threads disturbed one another"

contains

  logical function works_alone(number)
    integer, intent(in) :: number
    type(bitspmv_matrix) :: own
    type(bitspmv_workspace) :: workspaces(8)
    type(bitspmv_status) :: status
    real(c_double) :: x(1), y(1)
    character(len=30) :: cause
    integer :: k

    call bitspmv_create(own, BITSPMV_CSR, 1, 1, [1, 2], [number], [1.0_c_double], status=status)
    write (cause, "(a, i0, a)") "columns(1) is ", number, " in"
    works_alone = index(status%message(), trim(cause)) == 1

    call bitspmv_create(own, BITSPMV_CSR, 1, 1, [1, 2], [1], [real(number, c_double)])
    call bitspmv_multiply(own, [1.0_c_double], x)
    do k = 1, size(workspaces)
      call bitspmv_workspace_create(shared, workspaces(k))
    end do
    do k = 1, size(workspaces)
      call bitspmv_multiply(shared, x, y, workspace=workspaces(k))
      works_alone = works_alone .and. nint(y(1)) == 3*number
    end do
    call bitspmv_workspace_destroy(workspaces)
    call bitspmv_destroy(own)
  end function
end program
