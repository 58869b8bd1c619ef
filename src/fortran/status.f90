! How a call ends. Each public procedure keeps its first failure in a local `outcome`, and reports
! that at its end.
module bitspmv_detail_status
  use, intrinsic :: iso_c_binding, only: c_int
  use bitspmv_detail_c, only: c_last_error
  use bitspmv_detail_constants
  use bitspmv_detail_messages
  implicit none
  private
  public :: bitspmv_status, is_ok, refuse, check_allocation, record, report

  type :: bitspmv_status
    integer(c_int) :: code = BITSPMV_OK
    ! Only a failure allocates it.
    character(len=:), allocatable, private :: cause
  contains
    procedure, non_overridable :: message
  end type

contains

  pure integer function message_length(status)
    class(bitspmv_status), intent(in) :: status
    message_length = 0
    if (allocated(status%cause)) message_length = len(status%cause)
  end function

  ! The cause of the failure, or "".
  pure function message(status)
    class(bitspmv_status), intent(in) :: status
    character(len=message_length(status)) :: message
    if (allocated(status%cause)) message = status%cause
  end function

  pure logical function is_ok(outcome)
    type(bitspmv_status), intent(in) :: outcome
    is_ok = outcome%code == BITSPMV_OK
  end function

  subroutine fail(outcome, code, cause)
    type(bitspmv_status), intent(inout) :: outcome
    integer(c_int), intent(in) :: code
    character(len=*), intent(in) :: cause
    if (.not. is_ok(outcome)) return
    outcome%code = code
    outcome%cause = cause
  end subroutine

  subroutine refuse(outcome, cause)
    type(bitspmv_status), intent(inout) :: outcome
    character(len=*), intent(in) :: cause
    call fail(outcome, BITSPMV_ERROR_BAD_INPUT, cause)
  end subroutine

  ! Takes the `stat` of an allocate statement.
  subroutine check_allocation(outcome, stat, purpose)
    type(bitspmv_status), intent(inout) :: outcome
    integer, intent(in) :: stat
    character(len=*), intent(in) :: purpose
    if (stat == 0) return
    call fail(outcome, BITSPMV_ERROR_OUT_OF_MEMORY, "out of host memory for "//purpose)
  end subroutine

  ! Takes what a C function has just returned.
  subroutine record(outcome, code, has_subscripts)
    type(bitspmv_status), intent(inout) :: outcome
    integer(c_int), intent(in) :: code
    logical, intent(in), optional :: has_subscripts
    character(len=:), allocatable :: cause

    if (code == BITSPMV_OK) return
    call read_c_string(c_last_error(), cause)
    call use_fortran_names(cause)
    if (present(has_subscripts)) then
      if (has_subscripts) call count_subscripts_from_one(cause)
    end if
    call fail(outcome, code, cause)
  end subroutine

  ! As with an allocate statement, a failure that the caller did not ask about ends the program.
  subroutine report(outcome, procedure_name, status)
    type(bitspmv_status), intent(in) :: outcome
    character(len=*), intent(in) :: procedure_name
    type(bitspmv_status), intent(out), optional :: status

    if (is_ok(outcome)) return
    if (.not. present(status)) error stop procedure_name//": "//outcome%cause
    call fail(status, outcome%code, outcome%cause)
  end subroutine
end module
