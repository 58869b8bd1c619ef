! GPU memory, for programs that do not use CUDA themselves.
module bitspmv_detail_gpu_memory
  use bitspmv_detail_arguments
  use bitspmv_detail_c
  use bitspmv_detail_constants
  use bitspmv_detail_messages, only: decimal
  use bitspmv_detail_sections
  use bitspmv_detail_status
  implicit none
  private
  public :: bitspmv_gpu_count, bitspmv_gpu_allocate, bitspmv_gpu_free, gpu_copy

contains

  integer function bitspmv_gpu_count()
    bitspmv_gpu_count = c_gpu_count()
  end function

  subroutine bitspmv_gpu_allocate(bytes, memory, ordinal, status)
    class(*), intent(in) :: bytes
    type(c_ptr), intent(out) :: memory
    integer(c_int), intent(in), optional :: ordinal
    type(bitspmv_status), intent(out), optional :: status
    type(bitspmv_status) :: outcome
    integer(c_int64_t) :: count

    memory = c_null_ptr
    call read_integer(bytes, "bytes", count, outcome)
    if (count < 0) call refuse(outcome, "bytes is "//decimal(count)//", but must not be negative")
    if (is_ok(outcome)) then
      call record(outcome, c_gpu_allocate(int(count, c_size_t), &
                                          given_or(ordinal, BITSPMV_CURRENT_GPU), memory))
    end if
    call report(outcome, "bitspmv_gpu_allocate", status)
  end subroutine

  subroutine bitspmv_gpu_free(memory)
    type(c_ptr), intent(inout) :: memory
    call c_gpu_free(memory)
    memory = c_null_ptr
  end subroutine

  subroutine gpu_copy(to, from, ordinal, stream, status)
    type(section), intent(in) :: to, from
    integer(c_int), intent(in), optional :: ordinal
    type(c_ptr), intent(in), optional :: stream
    type(bitspmv_status), intent(out), optional :: status
    type(bitspmv_status) :: outcome

    if (any(to%extents /= from%extents)) then
      call refuse(outcome, "to is "//decimal(to%extents(1))//" x "//decimal(to%extents(2))// &
                  ", but from is "//decimal(from%extents(1))//" x "//decimal(from%extents(2)))
    end if
    if (.not. is_packed(to)) call refuse(outcome, "to is not contiguous")
    if (.not. is_packed(from)) call refuse(outcome, "from is not contiguous")
    if (is_ok(outcome)) then
      call record(outcome, c_gpu_copy(to%first, from%first, &
                                      int(product(to%extents)*to%element_bytes, c_size_t), &
                                      given_or(ordinal, BITSPMV_CURRENT_GPU), &
                                      stream_or_null(stream)))
    end if
    call report(outcome, "bitspmv_gpu_copy", status)
  end subroutine
end module
