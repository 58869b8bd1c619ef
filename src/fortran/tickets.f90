! Tickets tell whether something still exists, however often they have been copied.
!
! Fortran copies variables in ways that a type can neither forbid nor count, such as array
! constructors and source=, and compilers disagree on when they finalize. So a ticket owns nothing.
! It names a counter and its value, and cancelling raises the counter. Counters are used again but
! never freed, so that any ticket can be checked at any time, without a lock.
module bitspmv_detail_tickets
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: ticket, issue, cancel, was_issued, is_valid

  type :: counter
    integer(c_int64_t) :: value = 0
    type(counter), pointer :: next_unused => null()
  end type

  type :: ticket
    private
    type(counter), pointer :: counter => null()
    integer(c_int64_t) :: value = 0
  end type

  type(counter), pointer :: unused => null()
  ! Guards `unused`. Fortran has no lock for threads. This has room for any system's
  ! pthread_mutex_t, and zeros are Linux's PTHREAD_MUTEX_INITIALIZER.
  integer(c_int64_t) :: mutex(16) = 0

  interface
    integer(c_int) function lock(mutex) bind(c, name="pthread_mutex_lock")
      import :: c_int, c_int64_t
      integer(c_int64_t), intent(inout) :: mutex(*)
    end function

    integer(c_int) function unlock(mutex) bind(c, name="pthread_mutex_unlock")
      import :: c_int, c_int64_t
      integer(c_int64_t), intent(inout) :: mutex(*)
    end function
  end interface

contains

  ! `stat` is that of an allocate statement.
  subroutine issue(new, stat)
    type(ticket), intent(out) :: new
    integer, intent(out) :: stat

    stat = 0
    ! Where the system refuses the mutex, counters are not used again.
    if (lock(mutex) == 0) then
      new%counter => unused
      if (associated(unused)) unused => unused%next_unused
      if (unlock(mutex) /= 0) continue
    end if
    if (.not. associated(new%counter)) allocate (new%counter, stat=stat)
    if (stat == 0) new%value = new%counter%value
  end subroutine

  ! Makes a valid ticket and all its copies invalid.
  subroutine cancel(old)
    type(ticket), intent(inout) :: old

    old%counter%value = old%counter%value + 1
    if (lock(mutex) /= 0) return
    old%counter%next_unused => unused
    unused => old%counter
    if (unlock(mutex) /= 0) continue
  end subroutine

  pure logical function was_issued(held)
    type(ticket), intent(in) :: held
    was_issued = associated(held%counter)
  end function

  pure logical function is_valid(held)
    type(ticket), intent(in) :: held
    is_valid = was_issued(held)
    if (is_valid) is_valid = held%counter%value == held%value
  end function
end module
