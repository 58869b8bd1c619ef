! The procedures that take or give a matrix's values without indices.

  subroutine typed_update_values(a, values, stream, status)
    type(bitspmv_matrix), intent(inout) :: a
    ELEMENT, intent(in), target :: values(:)
    type(c_ptr), intent(in), optional :: stream
    type(bitspmv_status), intent(out), optional :: status
    call update_values(a, described(values), stream, status)
  end subroutine

  subroutine typed_diagonal(a, diagonal, on_device, stream, status)
    type(bitspmv_matrix), intent(in) :: a
    ELEMENT, intent(inout), target :: diagonal(:)
    logical, intent(in), optional :: on_device
    type(c_ptr), intent(in), optional :: stream
    type(bitspmv_status), intent(out), optional :: status
    call read_diagonal(a, described(diagonal), on_device, stream, status)
  end subroutine
