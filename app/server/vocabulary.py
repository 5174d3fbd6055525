"""The words of the providers' protocols. Whatever is not named here is scanned."""

import re

# Blocks and items whose ids and options are the protocol's own.
KNOWN_TYPE = re.compile(
    r"message|(input_|output_|summary_|reasoning_)?text|refusal|reasoning|thinking|document|compaction"
    r"|item_reference|tool_reference|mcp_(list_tools|approval_(request|response))"
    r"|\w+_call(_output)?|(\w+_)?tool_(use|result(_error)?)|\w*(search|fetch|execution)\w*_result"
)
BINARY_TYPE = re.compile(
    r"(input_)?(image|audio|video|file)(_url|_reference)?|computer_screenshot|container_upload|image_generation_call"
)
TOOL_TYPE = re.compile(r"\w+_call(_output)?|(\w+_)?tool_use|mcp_\w+")
# Where a model speaks to the person. Anything else may reach a tool.
PROSE_TYPE = re.compile(r"message(_start)?|(output_|summary_|reasoning_)?text|refusal|reasoning|response\..*")
PROSE = frozenset({"content", "text", "refusal", "reasoning", "reasoning_content", "transcript", "output_text"})

# Lists of blocks, each of which has a type or a role.
BLOCK_LISTS = frozenset({"messages", "items", "content", "output", "system"})
CONTAINERS = BLOCK_LISTS | frozenset(
    """
    allowed_tools annotations audio cache_control caller choices citation citations compaction container
    content_block context_management conversation custom delta edits file format function function_call functions
    image_url input_audio input_image_mask item json_schema keep mcp_servers message output_config output_format part
    prediction prompt_cache_options reasoning response response_format source stop stop_sequences stream_options
    summary text thinking tool_calls tool_choice tools trigger web_search_options audio_url video_url
    """.split()  # noqa: SIM905
)
SCHEMAS = frozenset({"parameters", "input_schema", "output_schema", "schema"})
SCHEMA_MAPS = frozenset({"properties", "patternProperties", "$defs", "definitions"})
SCHEMA_WORDS = frozenset({"type", "required", "format", "$ref", "$schema"})
POINTER = re.compile(r"#[\w$/.-]*|https?://json-schema\.org/[\w/#-]*", re.ASCII)
SCHEMA_VALUES = frozenset({"default", "const", "enum", "examples", "example"})

# Fields that are left alone, if their values have the look of an id or of an option.
ID_FIELD = re.compile(
    r"id|(call|tool_call|tool_use|item|file|container|approval_request|previous_response|caller|connector)_ids?"
    r"|vector_store_ids|system_fingerprint|obfuscation|conversation|container"
    r"|tool_name|server_name|server_label|namespace|allowed_tools|exclude_tools"
)
ID = re.compile(r"[\w.:/|+=-]{1,1024}", re.ASCII)
OPTION_FIELD = re.compile(
    r"role|status|phase|object|(finish|stop)_reason|allowed_callers|tool_choice|function_call|require_approval"
    r"|include|modalities|voice|detail|(encoding_)?format|media_type|(reasoning_)?effort|verbosity|service_tier"
    r"|truncation|ttl|prompt_cache_retention|mode|display|search_context_size|inference_geo|speed|syntax|keep"
)
OPTION = re.compile(r"[a-z_./+-]{1,64}(\d{1,2}|_\d{8}|_\d{4}_\d\d_\d\d)?|\d{1,3}[mh]")
MODEL_ID = re.compile(r"\w[\w.:-]{0,99}(/\w[\w.:-]{0,99}){0,3}", re.ASCII)  # no part of it climbs the path
TOOL_HOLDERS = frozenset(
    {"function", "functions", "function_call", "custom", "tools", "tool_choice", "json_schema", "format", "mcp_servers"}
)
OPAQUE = re.compile(r"(\w+_)?signature|encrypted_\w+|logprobs")  # in a model's turn
NUMERIC = re.compile(
    r"seed|temperature|dimensions|value|created|(max|min|top|num)_\w+"
    r"|(\w+_)?(tokens|budget|index|penalty|threshold|at|px|ms|number_of_\w+|page_number|length|seconds|minutes)"
)
UNLABELLED = PROSE | {"input", "output", "arguments", "system", "instructions", "description", "data"}

# A name from a program, as opposed to data that is used as a key.
CODE_NAME = re.compile(r"(?=.{1,32}\Z)[A-Za-z_$.\[\]-]+(\d{1,3}[A-Za-z_$.\[\]-]*)?")

PAYLOADS = frozenset({"data", "file_data", "result"})  # in a binary block
DATA_URL = re.compile(r"data:[^,\s\"]{0,100};base64,")
BLOB = re.compile(rf'"(?:{DATA_URL.pattern}|[A-Za-z0-9+/]{{512,}}+={{0,2}}")')  # in a field that we do not know
