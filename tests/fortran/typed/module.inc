! The body of one type's module: the matrices, and arrays on the device under test.
  use harness
  implicit none
  private
  public :: run

  integer, parameter :: wp = KIND_OF_PARTS
  ! The pattern of `wide`, whose third row is empty. `square` is its first four columns.
  integer, parameter :: offsets(*) = [1, 4, 6, 6, 9]
  integer, parameter :: rows(*) = [1, 1, 1, 2, 2, 4, 4, 4], columns(*) = [1, 2, 5, 2, 3, 1, 4, 5]
  ELEMENT, parameter :: values(*) = NUMBER(([1, 2, 3, 4, 5, 6, 7, 8]), ([2, 0, 1, 3, 1, 2, 5, 4]))
  ELEMENT, parameter :: alpha = NUMBER(2, 1), beta = NUMBER(-3, 2), gamma = NUMBER(5, -1)
  ELEMENT :: wide(4, 5), square(4, 4)

  interface placed
    module procedure placed_vector, placed_block
  end interface
  interface holds
    module procedure vector_holds, block_holds
  end interface

contains

  subroutine run(name)
    character(len=*), intent(in) :: name
    integer :: i

    subject = name
    wide = 0
    do i = 1, size(values)
      wide(rows(i), columns(i)) = values(i)
    end do
    square = wide(:, :4)

    call test_forms()
    call test_triangle()
    call test_export()
    call test_update()
    call test_multiply()
    call test_fused_products()
    call test_scalars_on_device()
    call test_many()
    call test_empty_arrays()
    if (.not. is_on_gpu()) call test_sections()
    call release_memory()
  end subroutine

  type(bitspmv_matrix) function wide_matrix() result(a)
    call bitspmv_create(a, BITSPMV_CSR, 4, 5, offsets, columns, values, &
                        bitspmv_build_options(device=device, transpose=.true., updatable=.true.))
  end function

  type(bitspmv_matrix) function square_matrix() result(a)
    logical, parameter :: is_kept(*) = columns <= 4
    call bitspmv_create(a, BITSPMV_COO, 4, 4, pack(rows, is_kept), pack(columns, is_kept), &
                        pack(values, is_kept), &
                        bitspmv_build_options(device=device, transpose=.true.))
  end function

  ! They differ from one another, and from those of another seed.
  function numbers(count, seed)
    integer, intent(in) :: count, seed
    ELEMENT :: numbers(count)
    integer :: i
    numbers = [(NUMBER(mod(i*seed, 101) - 50, mod(i + seed, 7)), i=1, count)]
  end function

  function placed_vector(host) result(array)
    ELEMENT, intent(in) :: host(:)
    ELEMENT, pointer :: array(:)
    call c_f_pointer(device_memory(size(host)*storage_size(host)/8), array, shape(host))
    if (is_on_gpu()) then
      call bitspmv_gpu_copy(array, host)
    else
      array = host
    end if
  end function

  function placed_block(host) result(array)
    ELEMENT, intent(in) :: host(:, :)
    ELEMENT, pointer :: array(:, :)
    ELEMENT, pointer :: elements(:)
    elements => placed(reshape(host, [size(host)]))
    array(1:size(host, 1), 1:size(host, 2)) => elements
  end function

  logical function are_equal(first, second)
    ELEMENT, intent(in) :: first(:), second(:)
    are_equal = size(first) == size(second)
    if (are_equal) are_equal = all(abs(first - second) <= 0)
  end function

  logical function vector_holds(array, expected)
    ELEMENT, intent(in) :: array(:), expected(:)
    ELEMENT :: host(size(array))
    if (is_on_gpu()) then
      call bitspmv_gpu_copy(host, array)
    else
      host = array
    end if
    vector_holds = are_equal(host, expected)
  end function

  logical function block_holds(array, expected)
    ELEMENT, intent(in) :: array(:, :), expected(:, :)
    ELEMENT :: host(size(array, 1), size(array, 2))
    if (is_on_gpu()) then
      call bitspmv_gpu_copy(host, array)
    else
      host = array
    end if
    block_holds = all(abs(host - expected) <= 0)
  end function

  subroutine check_matrix(a, dense, claim)
    type(bitspmv_matrix), intent(in) :: a
    ELEMENT, intent(in) :: dense(:, :)
    character(len=*), intent(in) :: claim
    ELEMENT, pointer :: x(:), y(:)
    x => placed(numbers(size(dense, 2), 3))
    y => placed(numbers(size(dense, 1), 5))
    call bitspmv_multiply(a, x, y)
    call check(holds(y, matmul(dense, numbers(size(dense, 2), 3))), claim)
  end subroutine

#include "building.inc"
#include "products.inc"
#include "sections.inc"

#undef KIND_OF_PARTS
#undef ELEMENT_TYPE
