"""The lines that point a tool at the endpoint."""


def snippets(url: str, token: str) -> dict[str, str]:
    """Text to copy, by title. `url` is the endpoint's own: http://127.0.0.1:8765."""
    openai, anthropic = f"{url}/openai/v1", f"{url}/anthropic"
    return {
        "Base URL": f"OpenAI:    {openai}\nAnthropic: {anthropic}\nAPI key:   {token}",
        "Shell": (
            f"export OPENAI_BASE_URL={openai} OPENAI_API_KEY={token}\n"
            f"export ANTHROPIC_BASE_URL={anthropic} ANTHROPIC_API_KEY={token}"
        ),
        "PowerShell": (
            f'$env:OPENAI_BASE_URL = "{openai}"; $env:OPENAI_API_KEY = "{token}"\n'
            f'$env:ANTHROPIC_BASE_URL = "{anthropic}"; $env:ANTHROPIC_API_KEY = "{token}"'
        ),
        "curl": (
            f"curl {url}/v1/mask -H 'Authorization: Bearer {token}' "
            """-H 'Content-Type: application/json' -d '{"text": "Write to bo@example.org"}'"""
        ),
        "OpenAI SDK": f'from openai import OpenAI\n\nclient = OpenAI(base_url="{openai}", api_key="{token}")',
        "Anthropic SDK": (
            f'from anthropic import Anthropic\n\nclient = Anthropic(base_url="{anthropic}", api_key="{token}")'
        ),
        "LangChain": (
            "from langchain_openai import ChatOpenAI\n\n"
            f'model = ChatOpenAI(model="MODEL", base_url="{openai}", api_key="{token}")'
        ),
    }
