import pytest

import askback
from askback.papers.incremental.cloze import ClozeExtractor

transformers = pytest.importorskip("transformers")


@pytest.fixture(scope="module")
def extractor(tmp_path_factory):
    """A real, tiny RoBERTa. It fills every gap with a special token if it may, and otherwise with "Lyon"."""
    from tokenizers import Tokenizer, models, pre_tokenizers

    folder, words = tmp_path_factory.mktemp("model"), ["<unk>", "<pad>", "<mask>", "Cork", "Lyon"]
    tokenizer = Tokenizer(models.WordLevel({word: id for id, word in enumerate(words)}, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    special = {"unk_token": "<unk>", "pad_token": "<pad>", "mask_token": "<mask>"}
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **special).save_pretrained(folder)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    model = transformers.RobertaForMaskedLM(transformers.RobertaConfig(vocab_size=len(words), **sizes))
    model.lm_head.bias.data[[0, 4]] = model.lm_head.bias.new_tensor([200, 100])
    model.save_pretrained(folder)
    return ClozeExtractor(folder)


def test_the_gap_is_where_the_answer_would_be(extractor):
    questions = ["Which town did the painter leave in 1900?", "Where was Odile born?", "Who wrote <mask>?"]
    assert extractor.fill(questions) == ["The painter left Lyon in 1900.", "Odile was born in Lyon.", None]


def test_facts_are_read_off_the_filled_sentences(extractor):
    assert extractor.extract(["Where was Odile born?"] * 40) == [("Odile", "was born in", "Lyon")]
    assert extractor.extract([]) == []


def test_a_folder_with_no_model_is_named(tmp_path):
    with pytest.raises(askback.ModelError, match=tmp_path.name):
        ClozeExtractor(tmp_path)
