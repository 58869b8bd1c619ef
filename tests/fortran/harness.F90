! What the Fortran tests share. All numbers are small integers, so every result is exact.
module harness
  use, intrinsic :: iso_c_binding
  use bitspmv
  implicit none

  character(len=*), parameter :: expected_version = EXPECTED_VERSION
  ! The device under test.
  integer(c_int) :: device = BITSPMV_DEVICE_CPU
  type(bitspmv_status) :: status
  ! Names the cases that are running, for a failure's report.
  character(len=40) :: subject = ""

  integer, private :: checks = 0, failures = 0
  type(c_ptr), private :: gpu_arrays(200)
  integer, private :: gpu_array_count = 0
  integer(c_int64_t), private, target :: host_memory(20000)
  integer, private :: host_used = 0

contains

  subroutine choose_gpu()
    character(len=1) :: required
    device = BITSPMV_DEVICE_CUDA
    if (bitspmv_gpu_count() > 0) return
    print "(a)", "there is no usable GPU"
    call get_environment_variable("BITSPMV_REQUIRE_GPU", required)
    if (required /= "" .and. required /= "0") error stop
    stop SKIP_STATUS
  end subroutine

  logical function is_on_gpu()
    is_on_gpu = device == BITSPMV_DEVICE_CUDA
  end function

  subroutine check(holds, claim)
    logical, intent(in) :: holds
    character(len=*), intent(in) :: claim
    checks = checks + 1
    if (holds) return
    failures = failures + 1
    print "(4a)", "FAILED: ", trim(subject), ": ", claim
  end subroutine

  ! The latest call that was given `status` failed for this cause.
  subroutine check_refused(cause)
    character(len=*), intent(in) :: cause
    call check(status%code == BITSPMV_ERROR_BAD_INPUT .and. index(status%message(), cause) > 0, &
               "expected '"//cause//"', got '"//status%message()//"'")
  end subroutine

  ! Memory of the device under test, until release_memory.
  type(c_ptr) function device_memory(bytes) result(memory)
    integer, intent(in) :: bytes
    if (is_on_gpu()) then
      if (gpu_array_count == size(gpu_arrays)) error stop "the harness needs more GPU arrays"
      call bitspmv_gpu_allocate(bytes, memory)
      gpu_array_count = gpu_array_count + 1
      gpu_arrays(gpu_array_count) = memory
    else
      memory = c_loc(host_memory(host_used + 1))
      host_used = host_used + (bytes + 7)/8
      if (host_used >= size(host_memory)) error stop "the harness needs more host memory"
    end if
  end function

  subroutine release_memory()
    integer :: i
    do i = 1, gpu_array_count
      call bitspmv_gpu_free(gpu_arrays(i))
    end do
    call check(.not. any([(c_associated(gpu_arrays(i)), i=1, gpu_array_count)]), "freed is null")
    gpu_array_count = 0
    host_used = 0
  end subroutine

  subroutine finish()
    print "(i0, a, i0, a)", checks - failures, " of ", checks, " checks passed"
    if (failures > 0) error stop
  end subroutine
end module
