import pytest
from places import Place

ON_CPU = ["numpy-cpu", "torch-cpu"]
ON_GPU = ["cupy-cuda", "torch-cuda"]


@pytest.fixture(params=ON_CPU + ON_GPU)
def place(request):
    return Place(*request.param.split("-"))


@pytest.fixture(params=ON_GPU)
def gpu_place(request):
    return Place(*request.param.split("-"))


@pytest.fixture(params=["cpu", "cuda"])
def torch_place(request):
    return Place("torch", request.param)
