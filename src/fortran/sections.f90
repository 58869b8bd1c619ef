! Arrays of any type, described by their addresses, and packed copies of those that C cannot take.
module bitspmv_detail_sections
  use, intrinsic :: iso_c_binding
  use bitspmv_detail_constants
  use bitspmv_detail_messages, only: decimal
  use bitspmv_detail_status
  implicit none
  private
  public :: section, staged, bytes_between, is_given, is_packed, transposed, check_same_size
  public :: stage, stage_block, copy_back

  ! Every element is a whole number of words. They are characters, since those may alias any type.
  integer, parameter :: word_bytes = 4

  ! Element (i, j) is (i - 1)*steps(1) + (j - 1)*steps(2) bytes after `first`. A vector has one
  ! column. The step along an extent of 1 means nothing.
  type :: section
    type(c_ptr) :: first = c_null_ptr
    integer(c_int64_t) :: extents(2) = 0
    integer(c_int64_t) :: steps(2) = 0
    integer(c_int) :: type = 0
    integer :: element_bytes = 0
  end type

  ! What C gets: the section's own memory, or else a copy.
  type :: staged
    type(c_ptr) :: first = c_null_ptr
    integer(c_size_t) :: count = 0
    integer(c_int) :: order = BITSPMV_ORDER_COLUMN_MAJOR
    integer(c_int64_t) :: stride = 0
    character(len=word_bytes), allocatable :: copy(:)
  end type

contains

  integer(c_int64_t) function bytes_between(from, to)
    type(c_ptr), intent(in) :: from, to
    bytes_between = transfer(to, 0_c_intptr_t) - transfer(from, 0_c_intptr_t)
  end function

  ! An optional array that is absent has the default section.
  pure logical function is_given(array)
    type(section), intent(in) :: array
    is_given = array%element_bytes > 0
  end function

  ! Whether it is contiguous. Unlike the intrinsic, this is the same with every compiler.
  pure logical function is_packed(array)
    type(section), intent(in) :: array
    integer(c_int64_t) :: packed_steps(2)
    packed_steps = array%element_bytes*[1_c_int64_t, array%extents(1)]
    is_packed = any(array%extents == 0) .or. &
                all(array%extents == 1 .or. array%steps == packed_steps)
  end function

  pure function transposed(array)
    type(section), intent(in) :: array
    type(section) :: transposed
    transposed = array
    transposed%extents = array%extents(2:1:-1)
    transposed%steps = array%steps(2:1:-1)
  end function

  subroutine check_same_size(array, name, other, other_name, outcome)
    type(section), intent(in) :: array, other
    character(len=*), intent(in) :: name, other_name
    type(bitspmv_status), intent(inout) :: outcome
    if (array%extents(1) == other%extents(1)) return
    call refuse(outcome, name//" has "//decimal(array%extents(1))//" elements, but "//other_name// &
                " has "//decimal(other%extents(1)))
  end subroutine

  subroutine stage(array, name, may_be_on_gpu, for_c, outcome)
    type(section), intent(in) :: array
    character(len=*), intent(in) :: name
    logical, intent(in) :: may_be_on_gpu
    type(staged), intent(out), target :: for_c
    type(bitspmv_status), intent(inout) :: outcome
    integer :: stat

    for_c%first = array%first
    for_c%count = product(array%extents)
    if (is_packed(array) .or. .not. is_ok(outcome)) return
    if (may_be_on_gpu) then
      call refuse(outcome, name//" is not contiguous, which the arrays of a GPU matrix must be")
      return
    end if
    allocate (for_c%copy(for_c%count*(array%element_bytes/word_bytes)), stat=stat)
    call check_allocation(outcome, stat, "the copy of a section")
    if (stat /= 0) return
    call exchange(array, for_c%copy, is_packing=.true.)
    for_c%first = c_loc(for_c%copy)
  end subroutine

  ! Several vectors may have gaps between their columns, or between their rows.
  subroutine stage_block(array, name, may_be_on_gpu, for_c, outcome)
    type(section), intent(in) :: array
    character(len=*), intent(in) :: name
    logical, intent(in) :: may_be_on_gpu
    type(staged), intent(out), target :: for_c
    type(bitspmv_status), intent(inout) :: outcome
    integer :: along, across

    if (any(array%extents == 0)) return
    do along = 1, 2
      if (.not. has_lines_along(array, along)) cycle
      across = 3 - along
      for_c%first = array%first
      for_c%order = merge(BITSPMV_ORDER_COLUMN_MAJOR, BITSPMV_ORDER_ROW_MAJOR, along == 1)
      if (array%extents(across) > 1) for_c%stride = array%steps(across)/array%element_bytes
      for_c%count = (array%extents(across) - 1)*for_c%stride + array%extents(along)
      return
    end do
    if (may_be_on_gpu) call refuse(outcome, name//" needs a stride of 1 in its first dimension "// &
                                   "and a positive one in its second, since the matrix is on a GPU")
    call stage(array, name, may_be_on_gpu, for_c, outcome)
  end subroutine

  ! Gives a section the results in its copy, if it has one.
  subroutine copy_back(for_c, array, outcome)
    type(staged), intent(inout) :: for_c
    type(section), intent(in) :: array
    type(bitspmv_status), intent(in) :: outcome
    if (allocated(for_c%copy) .and. is_ok(outcome)) then
      call exchange(array, for_c%copy, is_packing=.false.)
    end if
  end subroutine

  ! Whether the lines along that dimension are contiguous, and each lies after the one before.
  pure logical function has_lines_along(array, along)
    type(section), intent(in) :: array
    integer, intent(in) :: along
    integer(c_int64_t) :: element, between

    element = array%element_bytes
    between = array%steps(3 - along)
    has_lines_along = array%extents(along) == 1 .or. array%steps(along) == element
    if (has_lines_along .and. array%extents(3 - along) > 1) then
      has_lines_along = between >= array%extents(along)*element .and. mod(between, element) == 0
    end if
  end function

  subroutine exchange(array, packed, is_packing)
    type(section), intent(in) :: array
    character(len=word_bytes), intent(inout) :: packed(array%element_bytes/word_bytes, &
                                                       array%extents(1), array%extents(2))
    logical, intent(in) :: is_packing
    character(len=word_bytes), pointer, contiguous :: memory(:)
    integer(c_int64_t) :: steps(2), reach(2), before_first, place, i, j
    integer(c_intptr_t) :: lowest
    integer :: word

    steps = array%steps/word_bytes
    reach = (array%extents - 1)*steps
    ! With a negative step, the first element is not the lowest.
    before_first = -sum(reach, mask=reach < 0)
    lowest = transfer(array%first, lowest) - before_first*word_bytes
    call c_f_pointer(transfer(lowest, array%first), memory, [sum(abs(reach)) + size(packed, 1)])
    do j = 1, array%extents(2)
      do word = 1, size(packed, 1)
        place = before_first + (j - 1)*steps(2) + word
        if (is_packing) then
          do i = 1, array%extents(1)
            packed(word, i, j) = memory(place + (i - 1)*steps(1))
          end do
        else
          do i = 1, array%extents(1)
            memory(place + (i - 1)*steps(1)) = packed(word, i, j)
          end do
        end if
      end do
    end do
  end subroutine
end module
