"""The project rubric's detection patterns for source code, in Python, TypeScript, JavaScript and Go."""

import re
from dataclasses import dataclass
from functools import cached_property

from reviews.lib.citations import Kind
from reviews.lib.findings.signals import Place

LANGUAGES = frozenset(("py", "go", "ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs"))
OTHER_LANGUAGES = frozenset(
    ("java", "kt", "scala", "cs", "rb", "php", "rs", "swift", "ex", "dart", "c", "cpp")
)
_STRING = r"""\"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_PYTHON = re.compile(rf"""(#[^\n]*|"{{3}}.*?"{{3}}|'{{3}}.*?'{{3}})|{_STRING}""", re.DOTALL)
_C_LIKE = re.compile(rf"(//[^\n]*|/\*.*?\*/)|{_STRING}|`[^`]*`", re.DOTALL)
_IMPORT = r"""(?:\bfrom|\brequire\(|\bimport\(?)\s*["']"""


@dataclass(frozen=True)
class Pattern:
    what: str
    hints: str
    """Every match contains one of these words, so most files can skip the regular expression."""
    regex: str = ""
    in_tests: bool = False

    @cached_property
    def words(self) -> list[str]:
        return self.hints.split()

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        return re.compile(self.regex or "|".join(map(re.escape, self.words)), re.MULTILINE)

    @property
    def searched(self) -> Place:
        where = "the tests" if self.in_tests else "the source"
        return Place(Kind.GREP, f"{'|'.join(self.words)} in {where} (*.py, *.ts, *.js, *.go)")


PATTERNS = {
    "openapi_generator": Pattern(
        "a library that generates OpenAPI",
        "FastAPI( drf_spectacular NinjaAPI( @nestjs/swagger zod-openapi @fastify/swagger "
        "swaggo/ danielgtaylor/huma",
    ),
    "cli": Pattern(
        "a command-line library",
        "argparse click typer commander yargs oclif citty cobra urfave flag.Parse",
        rf"^\s*(?:import|from) (?:argparse|click|typer)\b|{_IMPORT}(?:commander|yargs|citty|@oclif/core)\b"
        r'|"github\.com/(?:spf13/cobra|urfave/cli)|\bflag\.Parse\(\)',
    ),
    "cli_json": Pattern(
        "a flag for JSON output",
        "--json --output --format Bool",
        r"""["' ]--json\b|--(?:output|format)\b[^\n]{0,120}json|Bool(?:Var)?P?\([^\n]{0,60}"json",""",
    ),
    "cli_dry_run": Pattern("a dry-run flag", "dry-run"),
    "cli_tty": Pattern("a check for a terminal", "isatty isTTY IsTerminal"),
    "cli_exit_codes": Pattern(
        "an exit code from 2 to 5", "exit( Exit( exitCode", r"\b[eE]xit\([2-5]\)|exitCode = [2-5]\b"
    ),
    "mcp_server": Pattern(
        "an import of an MCP server library",
        "mcp modelcontextprotocol",
        r"^\s*(?:from|import) (?:mcp\.server|fastmcp)\b(?!\.client| import Client\s*$)"
        r"|^\s*from mcp import .*\bserver\b"
        rf"|{_IMPORT}(?:@modelcontextprotocol/(?:sdk/)?server|mcp-handler|@vercel/mcp-adapter|fastmcp)"
        rf"|\bMCPServer\b[^;]{{0,200}}{_IMPORT}@mastra/mcp"
        r'|"github\.com/mark3labs/mcp-go/server"|\bmcp\.NewServer\(',
    ),
    "tool_annotations": Pattern(
        "tool annotations", "readOnlyHint destructiveHint idempotentHint ReadOnlyHint DestructiveHint"
    ),
    "mcp_errors": Pattern(
        "a structured tool error",
        "isError IsError ToolError NewToolResultError",
        r"\b[iI]sError\s*[:=]\s*[tT]rue|raise ToolError|NewToolResultError",
    ),
    "mcp_output_schema": Pattern(
        "an output schema", "outputSchema OutputSchema output_schema structured_output"
    ),
    "mcp_resources": Pattern(
        "an MCP resource",
        ".resource( registerResource( AddResource( list_resources( ListResourcesRequestSchema",
    ),
    "mcp_progress": Pattern(
        "progress notifications", "notifications/progress report_progress progressToken ProgressToken"
    ),
    "field_descriptions": Pattern(
        "a described field",
        ".describe( Field( mcp.Description( jsonschema:",
        r"""\.describe\(["'`]|Field\([^)]{0,200}description=|mcp\.Description\(|jsonschema:\"""",
    ),
    "tool_economy": Pattern(
        "a way to keep tools' output or number small", "toModelOutput activeTools defer_loading"
    ),
    "credentials_checked": Pattern(
        "a server that reads a token or key",
        "uthorization UTHORIZATION x-api-key X-API-Key X-Api-Key "
        "HTTPBearer OAuth2PasswordBearer requireBearerAuth",
        r"""(?i)\b(?:req|request|r|c|ctx)\.(?:req\.)?(?:headers?|meta|GetHeader)(?:\.get)?[.(\[]["']?(?:http_)?(?:authorization|x-api-key)"""
        r"|\b(?:HTTPBearer|OAuth2PasswordBearer|requireBearerAuth)\(",
    ),
    "oauth_grant": Pattern("PKCE or client credentials", "code_challenge code_verifier client_credentials"),
    "token_validation": Pattern(
        "a check of a token's audience",
        "audience Audience",
        r"(?:jwt\.(?:decode|verify)|jwtVerify)\([^;]{0,300}\baudience\b|WithAudience\(|VerifyAudience\(",
    ),
    "protected_resource_metadata": Pattern("RFC 9728 metadata", "oauth-protected-resource"),
    "structured_errors": Pattern(
        "an error sent as JSON",
        "problem+json HTTPException( .json( JsonResponse( jsonify( JSONResponse( .JSON(",
        r"""problem\+json|HTTPException\([^)]{0,200}detail|(?:\.json|JsonResponse|jsonify|JSONResponse|\.JSON)\([^)]{0,80}\{\s*["']?error\b""",
    ),
    "problem_details": Pattern("RFC 9457 problem details", "application/problem+json"),
    "retriable_errors": Pattern(
        "an error that says whether to retry", "is_retriable isRetriable IsRetriable"
    ),
    "error_trace_id": Pattern("a trace id", "trace_id traceId TraceID"),
    "json_ld": Pattern("JSON-LD", "application/ld+json"),
    "search_route": Pattern(
        "a route for searching",
        "search",
        r"""\b(?:(?:app|api|router|r|mux|e|bp)\.(?:get|post|GET|POST|Get|Post|route|HandleFunc)|path)"""
        r"""\(\s*["'](?:GET )?[\w/]*\bsearch\b""",
    ),
    "tool_tests": Pattern(
        "a test that calls a tool", "callTool call_tool CallTool toolCalls tool_calls", in_tests=True
    ),
    "in_memory_tests": Pattern(
        "an MCP test over an in-memory transport",
        "InMemoryTransport create_connected_server_and_client_session NewInProcessClient",
        in_tests=True,
    ),
    "tool_error_tests": Pattern(
        "a test of a tool's error", "isError IsError is_error ToolError", in_tests=True
    ),
    "eval_metrics": Pattern(
        "pass@k or pass^k",
        "pass@ pass^ pass_at_k passAtK",
        r"\bpass[@^](?:k|\d+)\b|pass_at_k|passAtK",
        in_tests=True,
    ),
}


def without_comments(text: str, suffix: str) -> str:
    """Strip comments, keeping line numbers. Python's triple-quoted strings count as comments."""
    pattern = _PYTHON if suffix == "py" else _C_LIKE
    return pattern.sub(lambda found: "\n" * found[0].count("\n") if found[1] else found[0], text)
