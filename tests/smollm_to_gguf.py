# /// script
# dependencies = ["gguf", "huggingface-hub", "ml-dtypes", "numpy", "safetensors"]
# ///
"""Download SmolLM2-135M-Instruct, and write it as the GGUF file that the argument names.

llama.cpp's own converter needs PyTorch, which is many times larger than the model.
"""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401 (it gives NumPy the weights' type, bfloat16)
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file


def fetch(name):
    return Path(hf_hub_download("HuggingFaceTB/SmolLM2-135M-Instruct", name))


def describe(writer, config):
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def add_vocabulary(writer):
    fetch("tokenizer_config.json")
    file = fetch("tokenizer.json")
    tokenizer = json.loads(file.read_bytes())
    ids, special = tokenizer["model"]["vocab"], {token["id"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(sorted(ids, key=ids.get))
    kinds = gguf.TokenType
    writer.add_token_types(
        [kinds.CONTROL if number in special else kinds.NORMAL for number in range(len(ids))]
    )
    gguf.SpecialVocab(file.parent, load_merges=True).add_to_gguf(writer)


def add_weights(writer, config):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head = config["hidden_size"] // config["num_attention_heads"]
    for name, weights in load_file(fetch("model.safetensors")).items():
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            # Rotary embedding pairs the two halves of a head in Transformers, and neighbours in llama.cpp.
            halves = weights.reshape(-1, 2, head // 2, weights.shape[1])
            weights = halves.swapaxes(1, 2).reshape(weights.shape)
        kind = "float16" if weights.ndim == 2 else "float32"
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), weights.astype(kind))


if __name__ == "__main__":
    config, writer = json.loads(fetch("config.json").read_bytes()), gguf.GGUFWriter(sys.argv[1], "llama")
    describe(writer, config)
    add_vocabulary(writer)
    add_weights(writer, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
