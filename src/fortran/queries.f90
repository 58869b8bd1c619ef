! The procedures that describe the library or a matrix, or give its entries back.
module bitspmv_detail_queries
  use bitspmv_detail_arguments
  use bitspmv_detail_c
  use bitspmv_detail_handles
  use bitspmv_detail_messages, only: decimal, read_c_string
  use bitspmv_detail_sections
  use bitspmv_detail_status
  implicit none
  private
  public :: bitspmv_info, bitspmv_range, bitspmv_version, bitspmv_get_info, bitspmv_get_range
  public :: size_export, export, read_diagonal

  type :: bitspmv_info
    integer(c_int) :: type = 0, device = 0, ordinal = 0, storage = 0
    integer(c_int64_t) :: rows = 0, cols = 0, entries = 0, blocks = 0, bytes = 0, ranges = 0
    integer(c_int64_t) :: mirrored_entries = 0, windowed_blocks = 0
    integer(c_int) :: node_size = 0
    logical :: has_local_tables = .false., is_reordered = .false.
    integer(c_int) :: slabs = 0
  end type

  type :: bitspmv_range
    integer(c_int) :: kind = 0
    integer(c_int64_t) :: first_row = 0, rows = 0, entries = 0
  end type

contains

  function bitspmv_version() result(version)
    character(len=:), allocatable :: version
    call read_c_string(c_version(), version)
  end function

  subroutine read_info(a, matrix, info, outcome)
    type(bitspmv_matrix), intent(in) :: a
    type(matrix_handle), intent(out) :: matrix
    type(bitspmv_info), intent(out) :: info
    type(bitspmv_status), intent(inout) :: outcome
    type(c_info) :: c

    c%size = c_sizeof(c)
    call open_matrix(a, matrix, outcome)
    if (is_ok(outcome)) call record(outcome, c_get_info(matrix%address, c))
    if (.not. is_ok(outcome)) return
    info = bitspmv_info(type=c%type, device=c%device, ordinal=c%ordinal, storage=c%storage, &
                        rows=c%rows, cols=c%cols, entries=c%entries, blocks=c%blocks, &
                        bytes=c%bytes, ranges=c%ranges, mirrored_entries=c%mirrored_entries, &
                        windowed_blocks=c%windowed_blocks, node_size=c%node_size, &
                        has_local_tables=c%has_local_tables /= 0, &
                        is_reordered=c%is_reordered /= 0, slabs=c%slabs)
  end subroutine

  subroutine bitspmv_get_info(a, info, status)
    type(bitspmv_matrix), intent(in) :: a
    type(bitspmv_info), intent(out) :: info
    type(bitspmv_status), intent(out), optional :: status
    type(bitspmv_status) :: outcome
    type(matrix_handle) :: matrix

    call read_info(a, matrix, info, outcome)
    call report(outcome, "bitspmv_get_info", status)
  end subroutine

  ! `index` and the range's first row count from 1.
  subroutine bitspmv_get_range(a, index, range, status)
    type(bitspmv_matrix), intent(in) :: a
    class(*), intent(in) :: index
    type(bitspmv_range), intent(out) :: range
    type(bitspmv_status), intent(out), optional :: status
    type(bitspmv_status) :: outcome
    type(matrix_handle) :: matrix
    type(bitspmv_info) :: info
    type(c_range) :: c
    integer(c_int64_t) :: number

    call read_info(a, matrix, info, outcome)
    call read_integer(index, "index", number, outcome)
    if (number < 1 .or. number > info%ranges) then
      call refuse(outcome, "index is "//decimal(number)//", but the plan has "// &
                  decimal(info%ranges)//" ranges, which count from 1")
    end if
    c%size = c_sizeof(c)
    if (is_ok(outcome)) call record(outcome, c_get_range(matrix%address, number - 1, c))
    if (is_ok(outcome)) then
      range = bitspmv_range(kind=c%kind, first_row=c%first_row + 1, rows=c%rows, entries=c%entries)
    end if
    call report(outcome, "bitspmv_get_range", status)
  end subroutine

  ! The first step of an export: whether the caller's types can hold the matrix, and its sizes.
  subroutine size_export(a, value_type, largest_offset, base, matrix, info, outcome)
    type(bitspmv_matrix), intent(in) :: a
    integer(c_int), intent(in) :: value_type, base
    integer(c_int64_t), intent(in) :: largest_offset
    type(matrix_handle), intent(out) :: matrix
    type(bitspmv_info), intent(out) :: info
    type(bitspmv_status), intent(inout) :: outcome

    call read_info(a, matrix, info, outcome)
    call check_type("values", value_type, matrix%vector_type, outcome)
    if (base /= 0 .and. base /= 1) then
      call refuse(outcome, "base is "//decimal(int(base, c_int64_t))//", but must be 0 or 1")
    else if (info%entries + base > largest_offset) then
      call refuse(outcome, "the matrix has "//decimal(info%entries)// &
                  " entries, so ia needs 64 bits")
    end if
  end subroutine

  ! The second step. The indices have C's kinds, and count from 0.
  subroutine export(matrix, info, offsets, columns, values, stream, outcome)
    type(matrix_handle), intent(in) :: matrix
    type(bitspmv_info), intent(in) :: info
    integer(c_int64_t), allocatable, intent(out) :: offsets(:)
    integer(c_int32_t), allocatable, intent(out) :: columns(:)
    type(section), intent(in) :: values
    type(c_ptr), intent(in), optional :: stream
    type(bitspmv_status), intent(inout) :: outcome
    integer :: stat

    allocate (offsets(info%rows + 1), columns(info%entries), stat=stat)
    call check_allocation(outcome, stat, "the exported matrix")
    if (stat /= 0) return
    call record(outcome, c_to_csr(matrix%address, offsets, size(offsets, kind=c_size_t), columns, &
                                  values%first, size(columns, kind=c_size_t), &
                                  stream_or_null(stream)))
  end subroutine

  subroutine read_diagonal(a, into, on_device, stream, status)
    type(bitspmv_matrix), intent(in) :: a
    type(section), intent(in) :: into
    logical, intent(in), optional :: on_device
    type(c_ptr), intent(in), optional :: stream
    type(bitspmv_status), intent(out), optional :: status
    type(bitspmv_status) :: outcome
    type(matrix_handle) :: matrix
    type(staged), target :: c_into

    call open_matrix(a, matrix, outcome)
    call check_type("diagonal", into%type, matrix%vector_type, outcome)
    call stage(into, "diagonal", matrix%is_on_gpu, c_into, outcome)
    if (is_ok(outcome)) then
      call record(outcome, c_diagonal(matrix%address, c_into%first, c_into%count, flag(on_device), &
                                      stream_or_null(stream)))
    end if
    call copy_back(c_into, into, outcome)
    call report(outcome, "bitspmv_diagonal", status)
  end subroutine
end module
