! From Fortran's scalar arguments to C's.
module bitspmv_detail_arguments
  use, intrinsic :: iso_c_binding
  use bitspmv_detail_status
  implicit none
  private
  public :: given_or, flag, address_or_null, stream_or_null, read_integer

contains

  pure integer(c_int) function given_or(number, default)
    integer(c_int), intent(in), optional :: number
    integer(c_int), intent(in) :: default
    given_or = default
    if (present(number)) given_or = number
  end function

  pure integer(c_int) function flag(is_set)
    logical, intent(in), optional :: is_set
    flag = 0
    if (present(is_set)) flag = merge(1_c_int, 0_c_int, is_set)
  end function

  ! It does not read the number, which may be on a GPU.
  type(c_ptr) function address_or_null(number)
    type(*), intent(in), optional, target :: number
    address_or_null = c_null_ptr
    if (present(number)) address_or_null = c_loc(number)
  end function

  type(c_ptr) function stream_or_null(stream)
    type(c_ptr), intent(in), optional :: stream
    stream_or_null = c_null_ptr
    if (present(stream)) stream_or_null = stream
  end function

  ! Sizes come in either kind, whatever that of the index arrays. A specific procedure for each
  ! would multiply their number.
  subroutine read_integer(given, name, number, outcome)
    class(*), intent(in) :: given
    character(len=*), intent(in) :: name
    integer(c_int64_t), intent(out) :: number
    type(bitspmv_status), intent(inout) :: outcome

    select type (given)
    type is (integer(c_int32_t))
      number = given
    type is (integer(c_int64_t))
      number = given
    class default
      number = 0
      call refuse(outcome, name//" must be an integer of 32 or 64 bits")
    end select
  end subroutine
end module
