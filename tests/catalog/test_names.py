import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tracker.catalog.names import is_moving_alias, key, sizes, variant

SAME = """
claude-opus-4-6-high = Claude Opus 4.6 (High) = claude-opus-4-6_64K = anthropic/claude-opus-4.6
claude-opus-4-6-thinking = Claude Opus 4.6
claude-opus-4-5-20251101-high-32k = Claude Opus 4.5 (High, 32K, 20251101) = claude-opus-4-5-20251101
claude-3-5-haiku = Claude Haiku 3.5
gpt-5.2-chat-latest-20260210 = GPT-5.2 Chat (20260210)
gpt-5.3-codex (codex-harness) = GPT-5.3 Codex = GPT‑5.3-Codex (xHigh, Codex Harness)
grok-4.20-beta-0309-reasoning = Grok 4.20 Beta (Reasoning, 0309)
glm-5.2 (max) = glm-5.2-max = GLM 5.2
kimi-k3-max = Kimi K3 = kimi-k3_max
kling-v3-pro = Kling 3.0 1080p (Pro)
wan2.6-t2v = wan2.6-i2v = Wan 2.6
wan-v2.2-a14b = Wan 2.2 A14B
ray-3 = Luma Ray3
hunyuan-video-1.5 = HunyuanVideo 1.5
gemini-omni-1.1-flash = Gemini Omni Flash 1.1
veo-3.1-audio-1080p = Veo 3.1 (Audio, 1080p) = Veo 3.1
llama-3.1-405b-instruct-fp8 = Llama 3.1-405B
gpt-4o-2024-05-13 = GPT-4o (20240513)
newlab-7-2-pro-high = NewLab 7.2 Pro (High) = NewLab 7.2 Pro (Max)
gpt-4.1 = openai:chat:gpt-4.1 = gpt-4.1 (FC) = [GPT-4.1](https://example.org/a_(b)) (Prompt)
claude-haiku-4-5-20251001 = us.anthropic.claude-haiku-4-5-20251001-v1:0 = claude-haiku-4-5@20251001
Llama 3.3 70B = ollama:chat:llama3.3:70b = bedrock:us.meta.llama3-3-70b-instruct-v1:0
Llama 3.3 70B = meta-llama/Llama-3.3-70B-Instruct-Turbo = llama3.3:70b-instruct-q4_K_M
gpt-oss-120b = openai/gpt-oss-120b:free = @cf/openai/gpt-oss-120b = gpt-oss:120b-cloud
Qwen3-32B = Qwen__Qwen3-32B = Qwen/Qwen3-32B-AWQ = Qwen3-32B-Q4_K_M = mlx-community/Qwen3-32B-4bit
Qwen3-32B = hf.co/bartowski/Qwen_Qwen3-32B-GGUF:IQ4_XS = /models/Qwen3-32B.Q8_0.gguf
Qwen3-32B = <a href="https://example.org">Qwen/Qwen3-32B</a> <a href="/details">📑</a>
DeepSeek-R1 = us.deepseek.r1-v1:0
DeepSeek-V3.2-Exp = DeepSeek-V3.2-Exp (Reasoner) = DeepSeek-V3.2-Exp (Prompt + Thinking)
Claude 3.7 Sonnet = claude-3-7-sonnet (32k thinking tokens) = claude-3-7-sonnet (no think)
"""
APART = """
mistral-large | mistral-large-2512 | mistral-large-2411 | mistral-medium | Mistral Large 3
Qwen2.5-7B | Qwen2.5-Coder-7B | Qwen2.5-72B | Qwen2-7B
MiniMax H3 | MiniMax H3 Max | MiniMax M3
Sora | Open-Sora | Sora 2 | Sora 2 Pro
qwen3-max | Qwen3 | qwen3-max-preview | qwen3-max-thinking
Kimi K2 | Kimi K2 Thinking | Kimi K2.5
gpt-5.1-codex | gpt-5.1-codex-max | gpt-5.1 | gpt-5.1-chat | gpt-5.1-mini
o1 | o1-preview | o1-mini | gpt-4o | o4
grok-4.2 | grok-4.20
Qwen3-8B | Qwen 3.8B | Qwen3.8
Gemini 2.0 Flash | Gemini 2.0 Flash Thinking | Gemini 2.0 Flash-Lite | Gemini 2.0 Pro
phi-4 | phi-4-reasoning | phi-4-medium
Command R | Command R+
T2V-01 | I2V-01
wan2.6-t2v | wan2.6-t2i
MAGI-2 | MAGI-2 Preview
newlab-1 | newlab-1-max | newlab-1-flash
gpt-4.1 | ft:gpt-4.1:acme::x1 | openai:chat:ft:gpt-4.1:acme::x2 | o3 (high) + gpt-4.1 | my:gpt-4.1
Qwen3-32B | Qwen3-32B (SFT) | acme/Qwen3-32B-abliterated-GGUF | Qwen3-32B-LoRA | qwen3:30b
deepseek-r1 | deepseek-r1:32b | deepseek-r1:latest
Vidu | Vidu Q3 | Vidu Q4
anthropic.claude-v2 | anthropic.claude-v2:1
gpt-5 | GPT-5 (Chat)
gpt-3.5 | gpt-3.5-turbo | gpt-3.5-turbo-instruct
high | low | ??? | !!! | 通义 | 文心
"""


@pytest.mark.parametrize("line", SAME.strip().splitlines())
def test_spellings_of_one_model_share_a_key(line):
    assert len({key(name) for name in line.split(" = ")}) == 1


@pytest.mark.parametrize("line", APART.strip().splitlines())
def test_near_neighbours_stay_apart(line):
    assert len({key(name) for name in line.split(" | ")}) == line.count("|") + 1


@pytest.mark.parametrize(
    ("name", "total", "active"),
    [
        ("Qwen3.5-122B-A10B", 122, 10),
        ("qwen3.8-2.4t-a95b", 2400, 95),
        ("gemma-3-4b-it", 4, None),
        ("GR00T N1 2B", 2, None),
        ("Wan 2.2 A14B", None, 14),
        ("Mixtral-8x7B", None, None),
        ("llama-4-maverick-17b-128e-instruct", None, None),
        ("gemma-3n-e4b-it", None, None),
    ],
)
def test_a_size_in_a_name_is_a_total_only_where_it_surely_is(name, total, active):
    assert sizes(name) == (total, active)


@pytest.mark.parametrize(
    ("name", "stripped"),
    [
        ("Qwen/Qwen3-32B-AWQ", "AWQ"),
        ("unsloth/Qwen3.6-27B-GGUF", "unsloth, GGUF"),
        ("ollama:chat:llama3.1:8b-instruct-q4_K_M", "ollama:chat, q4_K_M"),
        ("gpt-4.1 (FC)", "FC"),
        ("GPT-5 (xHigh)", "xHigh"),
        ("anthropic/claude-sonnet-4.5", ""),
    ],
)
def test_what_is_stripped_is_the_variant(name, stripped):
    assert variant(name) == stripped


def test_a_moving_alias_is_one_with_no_date():
    moving = ["mistral/mistral-medium-latest", "deepseek-chat", "qwen3:latest"]
    fixed = ["chatgpt-4o-latest-20250326", "deepseek-chat-v3.1", "mistral-medium"]
    assert list(filter(is_moving_alias, moving + fixed)) == moving


models = st.tuples(
    st.sampled_from(["aurora", "boreal", "cinder"]),
    st.sampled_from(["1", "2", "2.5", "10.1"]),
    st.sampled_from(["", "pro", "flash", "max"]),
    st.sampled_from(["", "7b", "70b", "1.5b"]),
    st.sampled_from(["", "0528", "20260210"]),
)


def as_slug(model):
    return "-".join(filter(None, model))


@given(models, st.sampled_from(["", "high", "xhigh", "720p"]))
def test_a_display_name_has_its_slugs_key(model, setting):
    *words, stamp = model
    brackets = ", ".join(filter(None, [setting.title(), stamp]))
    display = re.sub(" +", " ", " ".join(words)).title().strip() + f" ({brackets})" * bool(brackets)
    assert key(display) == key(as_slug([*model, setting])) == key(as_slug(model))


@given(
    models,
    st.sampled_from(["", "lab/", "@cf/lab/", "lab__", "ollama:chat:", "eu.meta."]),
    st.sampled_from(["", "-AWQ", "-Q5_K_S", "-8bit", ":free", "-v1:0", " (FC)"]),
)
def test_no_wrapping_changes_a_key_or_a_size(model, before, after):
    name = as_slug(model)
    assert (key(before + name + after), sizes(before + name + after)) == (key(name), sizes(name))


@given(models, models)
def test_any_difference_of_version_tier_size_or_date_keeps_names_apart(one, other):
    assert (key(as_slug(one)) == key(as_slug(other))) == (one == other)
