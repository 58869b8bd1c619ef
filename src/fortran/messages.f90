! The library's messages, as a Fortran program gets them.
! No function here has a result of deferred length: gfortran keeps that length in a static variable,
! which threads would share.
module bitspmv_detail_messages
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: decimal, read_c_string, use_fortran_names, count_subscripts_from_one

contains

  pure function padded_decimal(number) result(text)
    integer(c_int64_t), intent(in) :: number
    character(len=20) :: text
    write (text, "(i0)") number
  end function

  pure function decimal(number) result(text)
    integer(c_int64_t), intent(in) :: number
    character(len=len_trim(padded_decimal(number))) :: text
    text = padded_decimal(number)
  end function

  subroutine read_c_string(address, text)
    type(c_ptr), intent(in) :: address
    character(len=:), allocatable, intent(out) :: text
    character(kind=c_char), pointer :: letters(:)
    integer :: length

    call c_f_pointer(address, letters, [huge(length)])
    length = 0
    do while (letters(length + 1) /= c_null_char)
      length = length + 1
    end do
    allocate (character(len=length) :: text)
    text(:) = transfer(letters(:length), text)
  end subroutine

  subroutine use_fortran_names(text)
    character(len=:), allocatable, intent(inout) :: text
    call replace("with options.transpose = 1", "with options%transpose = .true.")
    call replace("with options.updatable = 1", "with options%updatable = .true.")
    call replace("set options.result_on_device", "pass result_on_device=.true.")
    call replace("gives a file for C", "gives a file for Fortran")
  contains
    subroutine replace(in_c, in_fortran)
      character(len=*), intent(in) :: in_c, in_fortran
      integer :: place
      place = index(text, in_c)
      if (place > 0) text = text(:place - 1)//in_fortran//text(place + len(in_c):)
    end subroutine
  end subroutine

  ! Turns columns[4] into columns(5). It is not for messages that may quote a file or its name.
  subroutine count_subscripts_from_one(text)
    character(len=:), allocatable, intent(inout) :: text
    integer(c_int64_t) :: subscript
    integer :: left, right

    do
      left = index(text, "[")
      right = index(text, "]")
      if (left == 0 .or. right <= left + 1) return
      if (verify(text(left + 1:right - 1), "0123456789") /= 0) return
      read (text(left + 1:right - 1), *) subscript
      text = text(:left - 1)//"("//decimal(subscript + 1)//")"//text(right + 1:)
    end do
  end subroutine
end module
