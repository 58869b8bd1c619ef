! What index and value arrays both need: their description, and copies to and from a GPU.
! Only addresses are taken here, so the arrays may be in a GPU's memory.

  type(section) function described_vector(x) result(array)
    ELEMENT, intent(in), target :: x(:)
    array = section(extents=[size(x, kind=c_int64_t), 1_c_int64_t], type=ELEMENT_TYPE, &
                    element_bytes=storage_size(x)/8)
    if (array%extents(1) > 0) array%first = c_loc(x(1))
    if (array%extents(1) > 1) array%steps(1) = bytes_between(array%first, c_loc(x(2)))
  end function

  type(section) function described_block(x) result(array)
    ELEMENT, intent(in), target :: x(:, :)
    array = section(extents=shape(x, c_int64_t), type=ELEMENT_TYPE, element_bytes=storage_size(x)/8)
    if (any(array%extents == 0)) return
    array%first = c_loc(x(1, 1))
    if (array%extents(1) > 1) array%steps(1) = bytes_between(array%first, c_loc(x(2, 1)))
    if (array%extents(2) > 1) array%steps(2) = bytes_between(array%first, c_loc(x(1, 2)))
  end function

  subroutine gpu_copy_vector(to, from, ordinal, stream, status)
    ELEMENT, intent(inout), target :: to(:)
    ELEMENT, intent(in), target :: from(:)
    integer(c_int), intent(in), optional :: ordinal
    type(c_ptr), intent(in), optional :: stream
    type(bitspmv_status), intent(out), optional :: status
    call gpu_copy(described(to), described(from), ordinal, stream, status)
  end subroutine

  subroutine gpu_copy_block(to, from, ordinal, stream, status)
    ELEMENT, intent(inout), target :: to(:, :)
    ELEMENT, intent(in), target :: from(:, :)
    integer(c_int), intent(in), optional :: ordinal
    type(c_ptr), intent(in), optional :: stream
    type(bitspmv_status), intent(out), optional :: status
    call gpu_copy(described(to), described(from), ordinal, stream, status)
  end subroutine
