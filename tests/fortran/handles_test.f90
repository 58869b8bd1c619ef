! The lives of matrices and workspaces, what they report, and matrices from files.
module handles_test
  use harness
  implicit none
  private
  public :: run_handle_tests

contains

  subroutine run_handle_tests()
    subject = "handles"
    call test_copies()
    call test_workspaces()
    call test_options()
    call test_file()
    call check(bitspmv_version() == expected_version, "the version")
  end subroutine

  ! 1 x 1, on the CPU.
  type(bitspmv_matrix) function holding(value) result(a)
    integer, intent(in) :: value
    call bitspmv_create(a, BITSPMV_CSR, 1, 1, [1, 2], [1], [real(value, c_double)])
  end function

  ! It is 0 after a failure.
  integer function value_of(a, workspace)
    type(bitspmv_matrix), intent(in) :: a
    type(bitspmv_workspace), intent(in), optional :: workspace
    real(c_double) :: y(1)
    y = 0
    call bitspmv_multiply(a, [1.0_c_double], y, workspace=workspace, status=status)
    value_of = nint(y(1))
  end function

  subroutine test_copies()
    type(bitspmv_matrix) :: a, copy, never
    type(bitspmv_matrix), allocatable :: list(:)

    call bitspmv_destroy(never)
    call check(value_of(never) == 0, "no matrix gives no product")
    call check_refused("the matrix has not been created")

    a = holding(2)
    copy = a
    call check(value_of(copy) == 2, "a copy names the same matrix")
    call check(status%code == BITSPMV_OK .and. len(status%message()) == 0, "success clears it")
    call bitspmv_destroy(a)
    ! It may well get the address and the counter of the one that is gone.
    a = holding(3)
    call check(value_of(copy) == 0, "a copy ends with its matrix")
    call check_refused("the matrix has been destroyed")
    call bitspmv_destroy(copy)
    call check(value_of(a) == 3, "an old copy destroys no later matrix")

    copy = a
    copy = bitspmv_matrix()
    call bitspmv_destroy(copy)
    call check(value_of(a) == 3, "a variable that was reset names no matrix")

    allocate (list(1), source=a)
    list = [list, holding(4)]
    call check(value_of(list(1)) == 3, "a list that grew keeps its matrices")
    call check(value_of(list(2)) == 4, "a list that grew has its new matrix")
    call bitspmv_create(a, BITSPMV_CSR, 1, 1, [1, 2], [9], [1.0_c_double], status=status)
    call check(value_of(a) == 0, "a failed create leaves no matrix")
    call check(value_of(list(1)) == 0, "create destroys what the variable held")
    call bitspmv_destroy(list)
    call check(value_of(list(2)) == 0, "a whole list is destroyed")
  end subroutine

  subroutine test_workspaces()
    type(bitspmv_matrix) :: a, other
    type(bitspmv_workspace) :: workspace, copy

    call bitspmv_workspace_create(a, workspace, status)
    call check_refused("the matrix has not been created")
    a = holding(2)
    other = holding(3)
    call check(value_of(a, workspace) == 0, "no workspace gives no product")
    call check_refused("the workspace has not been created")
    call bitspmv_workspace_create(a, workspace)
    copy = workspace
    call check(value_of(a, copy) == 2, "a copy names the same workspace")
    call check(value_of(other, copy) == 0, "the workspace reaches the library")
    call check_refused("the workspace belongs to another matrix")
    call bitspmv_workspace_create(other, workspace)
    call check(value_of(a, copy) == 0, "create destroys the workspace that the variable held")
    call check_refused("the workspace has been destroyed")
    call bitspmv_destroy(a)
    call bitspmv_destroy(other)
    call bitspmv_workspace_destroy(workspace)
    call bitspmv_workspace_destroy(copy)
  end subroutine

  subroutine test_options()
    integer, parameter :: n = 64
    integer :: i
    integer, parameter :: each(*) = [(i, i=1, n)]
    type(bitspmv_matrix) :: a
    type(bitspmv_info) :: info
    type(bitspmv_range) :: range
    real(c_double) :: x(n), y(n)

    x = 2.0_c_double**30 + each
    call bitspmv_create(a, BITSPMV_COO, n, n, each, each, spread(2.0_c_double, 1, n), &
                        bitspmv_build_options(device=device, blocks=BITSPMV_BLOCKS_SEGMENT))
    call bitspmv_get_info(a, info)
    call check(info%storage == BITSPMV_STORAGE_UNIFORM, "values are compressed by default")
    call check(info%ranges == 1 .and. info%blocks > 0 .and. info%bytes > 0, "the plan")
    call bitspmv_get_range(a, info%ranges, range)
    call check(range%kind == BITSPMV_BLOCKS_SEGMENT, "the forced kind")
    call check(all([range%first_row, range%rows, range%entries] == [1, n, n]), "a range from row 1")

    call bitspmv_create(a, BITSPMV_COO, n, n, each, each, spread(2.0_c_double, 1, n), &
                        bitspmv_build_options(compress=.false., &
                                              accumulate=BITSPMV_ACCUMULATE_ATOMIC))
    call bitspmv_get_info(a, info)
    call check(info%storage == BITSPMV_STORAGE_FULL, "values that are not compressed")
    call bitspmv_multiply(a, x, y, op=BITSPMV_OP_TRANSPOSE)
    call check(all(abs(y - 2*x) <= 0), "an atomic transpose needs no plan")

    call bitspmv_create(a, BITSPMV_COO, n, n, each, each, spread(2.0_c_float, 1, n), &
                        bitspmv_build_options(updatable=.true.), type=BITSPMV_F64)
    call bitspmv_update_values(a, spread(3.0_c_float, 1, n))
    call bitspmv_prepare_transpose(a)
    call bitspmv_multiply(a, x, y, op=BITSPMV_OP_TRANSPOSE)
    call check(all(abs(y - 3*x) <= 0), "double vectors over single values")
    call bitspmv_destroy(a)
  end subroutine

  subroutine test_file()
    character(len=200) :: path
    type(bitspmv_matrix) :: a
    type(bitspmv_info) :: info
    integer, allocatable :: ia(:), ja(:)
    real(c_float), allocatable :: values(:)
    integer :: unit

    ! Other runs of this program may be at work in the same folder.
    call get_command_argument(0, path)
    path = trim(path(index(path, "/", back=.true.) + 1:))//merge(".gpu", ".cpu", is_on_gpu())
    open (newunit=unit, file=path, status="replace")
    write (unit, "(a)") "%%MatrixMarket matrix coordinate real general", "2 3 2", "2 3 4", "1 2 7"
    flush (unit)
    call bitspmv_create_from_file(a, path)
    call bitspmv_get_info(a, info)
    call check(info%type == BITSPMV_F64 .and. info%cols == 3, "a file is read as doubles")
    call bitspmv_create_from_file(a, path, bitspmv_build_options(device=device), BITSPMV_F32)
    close (unit, status="delete")
    call bitspmv_get_info(a, info)
    call check(info%device == device, "a file's matrix takes options")
    call bitspmv_to_csr(a, ia, ja, values)
    call check(all([ia, ja, nint(values)] == [1, 2, 3, 2, 3, 7, 4]), "a file's entries")

    call bitspmv_create_from_file(a, "missing[0].mtx", status=status)
    call check_refused("missing[0].mtx")
  end subroutine
end module
