! A program's matrices and workspaces. Copies of a variable name the same one, and once that is
! destroyed, all of them are refused.
module bitspmv_detail_handles
  use, intrinsic :: iso_c_binding
  use bitspmv_detail_c, only: c_destroy, c_workspace_create, c_workspace_destroy
  use bitspmv_detail_constants
  use bitspmv_detail_status
  use bitspmv_detail_tickets
  implicit none
  private
  public :: bitspmv_matrix, bitspmv_workspace, matrix_handle
  public :: bitspmv_destroy, bitspmv_workspace_create, bitspmv_workspace_destroy
  public :: adopt, open_matrix, open_workspace, check_type

  ! C's handle, with what C cannot check.
  type :: matrix_handle
    type(c_ptr) :: address = c_null_ptr
    integer(c_int) :: vector_type = BITSPMV_F64
    integer(c_int) :: value_type = BITSPMV_F64
    logical :: is_on_gpu = .false.
  end type

  type :: bitspmv_matrix
    private
    type(ticket) :: life = ticket()
    type(matrix_handle) :: handle = matrix_handle()
  end type

  type :: bitspmv_workspace
    private
    type(ticket) :: life = ticket()
    type(c_ptr) :: address = c_null_ptr
  end type

contains

  ! Gives `a` what C has just created.
  subroutine adopt(a, matrix, outcome)
    type(bitspmv_matrix), intent(inout) :: a
    type(matrix_handle), intent(in) :: matrix
    type(bitspmv_status), intent(inout) :: outcome
    integer :: stat

    a%handle = matrix
    call issue(a%life, stat)
    call check_allocation(outcome, stat, "the matrix")
    if (stat /= 0) call c_destroy(matrix%address)
  end subroutine

  impure elemental subroutine bitspmv_destroy(a)
    type(bitspmv_matrix), intent(inout) :: a
    if (.not. is_valid(a%life)) return
    call cancel(a%life)
    call c_destroy(a%handle%address)
  end subroutine

  subroutine bitspmv_workspace_create(a, workspace, status)
    type(bitspmv_matrix), intent(in) :: a
    type(bitspmv_workspace), intent(inout) :: workspace
    type(bitspmv_status), intent(out), optional :: status
    type(bitspmv_status) :: outcome
    type(matrix_handle) :: matrix
    integer :: stat

    call bitspmv_workspace_destroy(workspace)
    call open_matrix(a, matrix, outcome)
    if (is_ok(outcome)) call record(outcome, c_workspace_create(matrix%address, workspace%address))
    if (is_ok(outcome)) then
      call issue(workspace%life, stat)
      call check_allocation(outcome, stat, "the workspace")
      if (stat /= 0) call c_workspace_destroy(workspace%address)
    end if
    call report(outcome, "bitspmv_workspace_create", status)
  end subroutine

  impure elemental subroutine bitspmv_workspace_destroy(workspace)
    type(bitspmv_workspace), intent(inout) :: workspace
    if (.not. is_valid(workspace%life)) return
    call cancel(workspace%life)
    call c_workspace_destroy(workspace%address)
  end subroutine

  subroutine check_ticket(held, name, outcome)
    type(ticket), intent(in) :: held
    character(len=*), intent(in) :: name
    type(bitspmv_status), intent(inout) :: outcome
    if (is_valid(held)) return
    if (was_issued(held)) then
      call refuse(outcome, "the "//name//" has been destroyed or replaced, through this "// &
                  "variable or a copy of it")
    else
      call refuse(outcome, "the "//name//" has not been created")
    end if
  end subroutine

  subroutine open_matrix(a, matrix, outcome)
    type(bitspmv_matrix), intent(in) :: a
    type(matrix_handle), intent(out) :: matrix
    type(bitspmv_status), intent(inout) :: outcome
    call check_ticket(a%life, "matrix", outcome)
    matrix = a%handle
  end subroutine

  subroutine open_workspace(workspace, address, outcome)
    type(bitspmv_workspace), intent(in), optional :: workspace
    type(c_ptr), intent(out) :: address
    type(bitspmv_status), intent(inout) :: outcome
    address = c_null_ptr
    if (.not. present(workspace)) return
    call check_ticket(workspace%life, "workspace", outcome)
    address = workspace%address
  end subroutine

  subroutine check_type(name, type, needed, outcome)
    character(len=*), intent(in) :: name
    integer(c_int), intent(in) :: type, needed
    type(bitspmv_status), intent(inout) :: outcome
    character(len=*), parameter :: names(BITSPMV_F64:BITSPMV_COMPLEX_F32) = &
      [character(len=17) :: "real(c_double)", "real(c_float)", "complex(c_double)", &
                            "complex(c_float)"]
    if (type == needed) return
    call refuse(outcome, name//" is "//trim(names(type))//", but this matrix needs "// &
                trim(names(needed)))
  end subroutine
end module
