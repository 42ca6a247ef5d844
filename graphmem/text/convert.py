"""Turns a sentence-transformers model into an int8 ONNX file: `python -m graphmem.text.convert MODEL FOLDER`.

It runs once, in a process of its own, so that a server never holds torch in memory.
"""

import sys
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from sentence_transformers import SentenceTransformer


class _Pooled(torch.nn.Module):
    """The model with its own pooling, for one unpadded text."""

    def __init__(self, model: SentenceTransformer) -> None:
        super().__init__()
        self.model = model

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        features = self.model({"input_ids": tokens, "attention_mask": torch.ones_like(tokens)})
        embedding: torch.Tensor = features["sentence_embedding"]
        return embedding


def convert(name: str, folder: Path) -> None:
    model = SentenceTransformer(name, device="cpu")
    tokenizer = model.tokenizer.backend_tokenizer
    tokenizer.no_padding()
    tokenizer.enable_truncation(model.max_seq_length)
    tokenizer.save(str(folder / "tokenizer.json"))
    full = folder / "float.onnx"
    torch.onnx.export(
        _Pooled(model).eval(),
        (torch.tensor([tokenizer.encode("a sample to trace").ids]),),
        str(full),
        input_names=["tokens"],
        dynamic_axes={"tokens": {1: "length"}},
        dynamo=False,
    )
    # Seven-bit weights, because eight overflow on processors that have AVX2 and no VNNI.
    quantize_dynamic(full, folder / "model.onnx", weight_type=QuantType.QInt8, per_channel=True, reduce_range=True)
    full.unlink()


if __name__ == "__main__":
    convert(sys.argv[1], Path(sys.argv[2]))
