"""Choosing between CUDA and the CPU, with a stand-in for onnxruntime-gpu."""

from functools import cache

import onnxruntime
import pytest

from indexer.errors import ModelUnavailable
from indexer.vision.arrays import unit
from indexer.vision.networks import inference, runtime, store


@pytest.fixture
def gpu(monkeypatch):
    """Offers CUDA, which then fails in the given way, if any. Returns the models put on it."""

    def offer(fault=None):
        opened = []

        class Session(onnxruntime.InferenceSession):
            def __init__(self, model, options, providers, **settings):
                self.cuda = providers != [runtime.CPU]
                if self.cuda:
                    opened.append(model)
                    self.meet("device")
                super().__init__(model, options, [runtime.CPU], **settings)

            def meet(self, part):
                if self.cuda and fault == part:
                    raise RuntimeError(f"no {part}")

            def get_providers(self):
                return [runtime.CUDA] * (self.cuda and fault != "library") + [runtime.CPU]

            def run(self, *arguments):
                self.meet("cuDNN")
                return super().run(*arguments)

        offered = [runtime.CUDA, runtime.CPU]
        monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: offered)
        monkeypatch.setattr(onnxruntime, "preload_dlls", lambda: print("Loading libraries"))
        monkeypatch.setattr(onnxruntime, "InferenceSession", Session)
        monkeypatch.setattr(runtime, "_batches", {})
        for name in "_cuda_works", "_session":
            monkeypatch.setattr(runtime, name, cache(getattr(runtime, name).__wrapped__))
        return opened

    return offer


@pytest.mark.parametrize("fault", ["library", "device", "cuDNN"])
def test_cuda_that_does_not_work_leaves_the_cpu_its_own_graphs(fault, gpu, caplog, capsys):
    gpu(fault)
    assert runtime.folder(store.DINOV2).name.endswith("int8")
    assert not runtime.on_cuda()
    (warning,) = caplog.messages
    assert fault in warning and "run on the CPU" in warning
    assert not capsys.readouterr().out  # which may be a command's JSON


def test_on_cuda_the_networks_answer_as_on_a_cpu(gpu, photo):
    usual = inference.glance_tokens(photo("cat.png")).patches
    opened = gpu()
    cosines = (unit(inference.glance_tokens(photo("cat.png")).patches) * unit(usual)).sum(axis=-1)
    assert cosines.mean() > 0.98
    assert opened[-1].parent.name.endswith("half")
    assert store.DINOV2 in runtime._batches


def test_words_never_touch_the_gpu(gpu):
    opened = gpu()
    inference.text_vector("a dog")
    assert not opened


def test_a_model_that_does_not_load_on_the_gpu_may_lack_memory(gpu, tmp_path):
    gpu()
    with pytest.raises(ModelUnavailable, match="GPU has memory free"):
        runtime.load(tmp_path / "model.onnx")
