# A published version never changes. To reword or rescore, add the next version's file.
key: agent-surface
version: 1
title: Agent surface
subject_noun: project
summary: >-
  How well a whole project, or one package of it, serves agents. Level 0 is absent and a blocker, 1 is there but
  too weak, 2 is fit for production, and 3 is best practice.
source:
  title: Scoring Rubric
  publisher: agentsurface.dev
  edition: "2026-09-25"
  url: https://agentsurface.dev/docs/scoring/rubric
ours:
  - The scaled score and the ratings come from the publisher's other scoring pages. The severity buckets are ours.
  - The source calls a 0 a blocker; holding the bucket at P1 or worse for it is ours. It never changes the rating.
  - Halves round up, and the rating is read from the rounded score.

scale: 30
allows_not_applicable: true
bands:
  - {bucket: P0, lowest: 0, highest: 7, rating: Human-only, meaning: Agents have next to nothing to work with.}
  - {bucket: P1, lowest: 8, highest: 14, rating: Agent-tolerant, meaning: Agents get by only with workarounds.}
  - {bucket: P2, lowest: 15, highest: 22, rating: Agent-ready, meaning: "Agents can do real work, with some rough edges."}
  - {bucket: Healthy, lowest: 23, highest: 30, rating: Agent-first, meaning: Agents are served as well as people are.}
caps:
  - {at_or_under: 0, bucket: P1}

guidance:
  - title: Score what has shipped
    text: The roadmap earns nothing. Something not built yet is a 0; N/A is only for what could never apply.
  - title: One dimension at a time
    text: Hold each dimension against its own anchors, and do no averaging in your head.
  - title: When unsure, go lower
    text: An anchor is a minimum. Pick the highest level whose conditions all hold.
  - title: Try one real task
    text: >-
      Run a typical task through the intended client. Could it find the capability with no inside knowledge, get
      current and authoritative facts (prices and availability too), continue and finish the work, and recover safely
      from a real failure to a confirmed result?
  - title: Count a defect once
    text: Charge it to the dimension where its cause lies, and only explain what it does to the rest of the journey.
  - title: Cite what you saw
    text: >-
      Give paths with line numbers, quote grep output, and name the globs. A protocol file or a listing counts only if
      it leads to a capability that the product needs.

dimensions:
  - key: api-surface
    title: API surface
    question: Is the HTTP API described well enough to generate an agent's tools from it?
    examine: ["`openapi.json`", "`openapi.yaml`", "`swagger.json`", API route files, Arazzo definitions, code that generates an MCP server]
    anchors:
      - text: There are endpoints, but no OpenAPI, Swagger or other formal schema describes them to a machine.
        patterns:
          - Nothing matches `**/openapi.{json,yaml,yml}` or `**/swagger.{json,yaml}`
      - text: An OpenAPI document exists, written for people. Operation ids are missing, summaries are vague, examples are absent and parameters are nested.
        patterns:
          - Descriptions run under 20 words, or never say when to use the operation
          - More than 30% of operations lack an `operationId`
          - Schema properties have no example values
          - Parameters hold objects inside objects
      - text: Descriptions tell an agent when to use each operation and how it differs from its neighbours. Every operation has a verb_noun id, enums are complete, every parameter has an example, and structures are flat.
        patterns:
          - Descriptions say both "Use this when…" and "Do not use for…"
          - Every operation has an `operationId`
          - Each constrained string lists all its values
          - Each schema field has an `example`
          - Parameters sit at the root, without deep nesting
      - text: Tuned for agents throughout, with Arazzo workflows for multi-step work, semantic extensions (`x-speakeasy-mcp`, `x-action`, `x-agent-*`), an MCP server generated from the spec, and descriptions that spare tokens in the manner of LAPIS.
        patterns:
          - An Arazzo file defines workflows
          - The spec uses `x-speakeasy-mcp` or `x-action`
          - The MCP server is built from the OpenAPI document
          - An operation's description takes under 200 tokens

  - key: cli-design
    title: CLI design
    question: Can an agent drive the command-line tool, read its output and act on its exit codes?
    notes:
      - The levels follow the Agent DX CLI Scale, which looks at JSON output, exit codes, introspection and input validation.
    not_applicable_when: The project ships no command-line tool and is not mainly one.
    examine: [the CLI's entry point, command definitions, middleware, error handlers, "`bin` in `package.json`", "`SKILL.md`"]
    anchors:
      - text: Output is for people only (tables, colours, prose), with no structured form. Prompts cannot be skipped.
        patterns:
          - Neither `--json` nor `--output json` exists
          - Prompts have no `--yes` or `--force`
          - Nothing on standard output is machine-readable
      - text: Some commands print JSON and others do not, or not alike. Errors may be unstructured.
        patterns:
          - Only some commands take `--json` or `--output json`
          - The JSON's shape varies by command
          - Every failure exits 1, whatever its cause
          - Spinners still print into a pipe
      - text: Every command prints consistent JSON, errors are structured, exit codes 0–5 have meanings, every change has a dry run, and the tool detects a terminal.
        patterns:
          - One JSON schema holds across all commands
          - Exit codes are 0 success, 1 usage, 2 validation, 3 not found, 4 permission and 5 conflict
          - Every write takes `--dry-run`
          - An `isatty()` check turns spinners off in a pipe
      - text: Paged results stream as NDJSON, the tool describes its own schema, input is hardened against path traversal and control characters, and knowledge for agents ships with it as a SKILL.md.
        patterns:
          - "`--schema` or `--describe` prints every parameter, its type and whether it is required, for a machine"
          - Large result sets stream as NDJSON
          - "`../`, `%2e` and control characters are refused"
          - The package includes `SKILL.md` or `AGENTS.md`

  - key: mcp-server
    title: MCP server
    question: Does the project offer an MCP server, and how good are its tools, resources, errors, access control and tests?
    examine: ["`.mcp.json`", the server's implementation, tool definitions, test files, auth middleware]
    anchors:
      - text: The project has no MCP server, no `.mcp.json` and no import of an MCP SDK.
        patterns:
          - No file imports `@modelcontextprotocol/sdk`, `mcp-handler`, `@mastra/mcp` or a library like them
      - text: A minimal server exists, with fewer than 5 tools, weak descriptions, no annotations, no resources and unstructured errors.
        patterns:
          - Fewer than 5 tools are defined
          - Descriptions run under 20 words, or give an agent no context
          - Annotations are absent or empty
          - It exposes neither resources nor prompts
          - "Errors are not wrapped as `{ isError: true }`"
      - text: The server is well structured. Tools are annotated and described for agents, errors are structured, `outputSchema` is declared, and static data is offered as resources.
        patterns:
          - Tools set `readOnlyHint`, `destructiveHint` and `idempotentHint`
          - Descriptions say when to use the tool
          - "A failing tool answers with `isError: true`"
          - Tools that return structured data declare `outputSchema`
          - Configuration or reference data is exposed as resources
      - text: Ready for production. A protected HTTP server publishes RFC 9728 metadata, lists are paged, progress is reported, several transports work, tests use `InMemoryTransport`, and there are fewer than 20 tools. Destructive, authenticated and production tools need consent, and any roots, sampling or elicitation is explicitly gated.
        patterns:
          - RFC 9728 protected-resource metadata, with issuer, audience, resource and scope validated
          - Tools that return arrays are paged
          - Long operations send progress notifications
          - Both stdio and Streamable HTTP are configured
          - Tests call `InMemoryTransport.createLinkedPair()`
          - The server has under 20 tools
          - A written consent policy covers tools that destroy, authenticate or affect production
          - Roots, sampling and elicitation each have their own gate, where implemented

  - key: discovery-aeo
    title: Discovery & AEO
    question: Can agents find the project, read it, learn its rules and call it?
    notes:
      - >-
        An optional check is due only when the project has the matching capability. Running a remote MCP server calls
        for its metadata; protecting resources, for OAuth's; publishing skills, for Agent Skills discovery; letting
        agents act within a page, for WebMCP; selling, for a commerce manifest; and signing a bot's identity, for Web
        Bot Auth. A check that is not due neither passes nor fails.
      - >-
        That a file exists proves nothing. Parse it, reject HTML, sign-in and placeholder bodies, follow its links and
        try the capability safely. Check linked Agent Skills against their published digests. Sample advertised MCP
        resources with `resources/read`, expecting content and a correct MIME type.
    not_applicable_when: The project is only a library or tool, with neither a web presence nor a documentation site.
    examine: ["`llms.txt`", "`llms-full.txt`", "`AGENTS.md`", "`robots.txt`", "`sitemap.xml`", HTML layouts and templates, server middleware, "`.well-known/`", OpenAPI and API Catalog files, MCP metadata, Agent Skills indexes]
    anchors:
      - text: Nothing is published for agents, neither llms.txt, AGENTS.md nor structured data. robots.txt shuts out AI bots or keeps public docs from retrieval.
        patterns:
          - The web root has no `llms.txt`
          - The repository root has no `AGENTS.md`
          - The HTML has no JSON-LD
          - A `Disallow` in the matching `User-agent` group, AI crawlers' groups included, stops retrieval or search crawlers
      - text: A minimal AGENTS.md, llms.txt, robots.txt or sitemap exists. Capabilities cannot be discovered, and no content comes in a format for agents.
        patterns:
          - "`AGENTS.md` is under 50 lines or generated; or `llms.txt` has under 10 links and no descriptions"
          - There is only a basic sitemap
          - There is no JSON-LD
          - No route answers in Markdown
      - text: llms.txt is sorted into sections, AGENTS.md gives commands and conventions, key pages have JSON-LD, robots.txt admits the intended retrieval and search bots, the sitemap has `lastmod`, and the docs or root link to OpenAPI.
        patterns:
          - "`llms.txt` has H2 sections and describes its links"
          - "`AGENTS.md` gives exact commands, conventions and boundaries"
          - JSON-LD of type `FAQPage`, `TechArticle` or `WebAPI`
          - "`robots.txt` allows retrieval bots explicitly and names the sitemap"
          - OpenAPI can be found at a stable address
      - text: Agents can read the whole web surface. The core discovery files are valid in meaning as well as present, each capability signal that applies is published and verified, and optional protocols that have no bearing are set aside as N/A.
        patterns:
          - "`llms-full.txt`, where it is useful"
          - Markdown responses or `.md` routes
          - Content Signals that are coherent and agree with robots.txt, plus RSL if access is priced or licensed
          - Each applicable API Catalog, MCP, Agent Skills, OAuth, Web Bot Auth, WebMCP or commerce file parses, links to real content and advertises what works

  - key: authentication
    title: Authentication
    question: Can a client get and use credentials that fit the identity it acts for?
    notes:
      - >-
        Access delegated by a user takes Authorization Code with PKCE; a service acting for itself may use Client
        Credentials. Asking for consent when connecting is fine. After that, each request should carry a scoped
        token, and a refusal should be structured.
      - Score only the flows that the advertised capabilities need. A consumer integration loses nothing for lacking Client Credentials.
    examine: [auth configuration, OAuth endpoints, middleware, JWT validation, "`.well-known/oauth-*`"]
    anchors:
      - text: The intended client and identity have no workable way to be authorised.
        patterns:
          - Protected requests get a sign-in page, or depend on browser state that the client lacks
          - The needed consent or token cannot be obtained
      - text: Programs can get in, but permissions, credential lifetime or validation fall short.
        patterns:
          - Credentials are broad or never expire
          - Scopes are enforced only in part
          - How refresh and revocation behave is unclear
      - text: A supported grant suits the identity. Access is scoped, limited in time and validated on the server.
        patterns:
          - Authorization Code with PKCE for a user's delegation, or Client Credentials for a service's own access
          - Issuer, audience or resource, expiry and permissions are validated in the way that the token's format provides
      - text: Everything in level 2, with discovery, isolation and credential recovery verified for each supported flow.
        patterns:
          - Protected-resource metadata for a remote MCP server, where one exists
          - Tests cover renewal, revocation, and refusal of the wrong user or resource
          - Each action can be attributed
          - Token exchange and other extensions appear only where the use case calls for them

  - key: error-handling
    title: Error handling
    question: Does an error tell an agent enough to recover?
    always_applies: true
    examine: [error middleware, HTTP error handlers, API responses, the CLI's error output]
    anchors:
      - text: An error is a bare HTTP status, such as "400 Bad Request", with no structured body or detail.
        patterns:
          - Error bodies are empty or plain text
          - No error schema is shared
          - Errors say nothing of the operation that failed
      - text: Some endpoints give structured JSON errors and others do not.
        patterns:
          - Some errors are `{ type, message }` and others raw strings
          - There is no `is_retriable`
          - The shape of an error varies by endpoint
      - text: Every error is an RFC 9457 problem with `type`, `title`, `status`, `detail` and `instance`, plus a boolean `is_retriable`, a `suggestions` array and a `trace_id`.
        patterns:
          - All errors follow RFC 9457, with a URI as `type`
          - All errors have `is_retriable`
          - "`suggestions` lists steps to recover, such as waiting or raising a timeout"
          - A `trace_id` header tracks the request
          - A 429 carries `Retry-After`
      - text: Errors are designed for agents, with a `doc_uri`, an intent trace on cancellation, codes from the domain, `X-RateLimit` headers on every response, and meaningful exit codes in the CLI.
        patterns:
          - "`doc_uri` links each error to its documentation"
          - Cancelling or aborting gives a structured intent trace
          - A domain's own code, like `RATE_LIMITED_BY_UPSTREAM`, accompanies the HTTP status
          - "`X-RateLimit-*` headers are on all responses, not only on a 429"
          - CLI errors come as JSON, with exit codes that have meanings

  - key: tool-design
    title: Tool design
    question: How good are the tool definitions that agents read, in whichever framework (MCP, AI SDK, LangChain)?
    examine: [tool definitions, agent setup, MCP tool registrations, schema decorators]
    anchors:
      - text: There are functions, but none is defined as a tool with a schema and a description.
        patterns:
          - The code has no `tool()`, `@tool`, `createTool()` or MCP tool registration
      - text: Tools have basic schemas, with curt or missing descriptions and no examples.
        patterns:
          - Descriptions run under 20 words, or lack context
          - Zod fields have no `.describe()`
          - There are no `inputExamples`
          - Parameters have one-letter names (`u`, `q`) or generic ones (`data`, `obj`)
      - text: Tools have verb_noun names, descriptions written for agents, and typed schemas that describe each field.
        patterns:
          - Names look like `search_users` or `create_document`
          - Descriptions say both "Use when…" and "Do not use for…"
          - Every schema field has `.describe()` text
          - Enums list all their values
          - An agent's context holds under 10 tools
      - text: Tools trim their output with `toModelOutput`, carry annotations, are selected dynamically, and work across frameworks.
        patterns:
          - "`toModelOutput` cuts the tokens in a response"
          - Annotations mark `readOnly`, `destructive` and `idempotent`
          - "`activeTools` or `defer_loading` chooses tools at run time"
          - One schema serves MCP, the Claude SDK and the OpenAI Agents SDK

  - key: context-files
    title: Context files
    question: How useful are the files that brief a coding assistant on this repository?
    always_applies: true
    examine: ["`AGENTS.md`", "`CLAUDE.md`, if there is one", "`.cursor/rules/*.mdc`", "`.github/copilot-instructions.md`", "`.windsurf/rules/`"]
    anchors:
      - text: There is no AGENTS.md, CLAUDE.md or equivalent.
        patterns:
          - Neither the repository root nor the usual places hold a context file
      - text: A context file exists, but it is generic or generated prose with no commands to act on.
        patterns:
          - It runs to over 500 lines of prose
          - It shows no curation, or calls itself auto-generated
          - It has no section of commands
          - It narrates the architecture and sets no boundaries
      - text: The files are curated by hand. They open with commands and their exact flags, and set out permission boundaries and what testing is expected.
        patterns:
          - Exact invocations, such as `pnpm build`, come first
          - Boundaries say what to do always, after asking, and never
          - The file is under 370 lines
          - Conventions that are not obvious come with code examples
          - Git history shows repeated refinement
      - text: A curated AGENTS.md is the one source. A tool's own file (CLAUDE.md, Cursor rules, Copilot instructions) exists only for what AGENTS.md cannot give that tool, and defers to it without repeating it. Monorepos disclose detail in nested files, and updates come from real friction.
        patterns:
          - "`AGENTS.md` exists and is curated by hand"
          - Any `CLAUDE.md` opens with a literal `@AGENTS.md` import, followed only by lines specific to Claude
          - Cursor rules and Copilot instructions point to `AGENTS.md` and do not copy it
          - Packages of a monorepo have their own `AGENTS.md` where it helps
          - The text enforces permission boundaries
          - The files plainly grew from use, and were not generated or written once

  - key: testing
    title: Testing & evaluation
    question: Are agents' interactions with the project tested and measured?
    always_applies: true
    examine: [test folders, eval suites, "CI configuration (`.github/workflows/`, test scripts in `package.json`)"]
    anchors:
      - text: There are only ordinary unit or integration tests, and none about agents.
        patterns:
          - No test covers tool selection, agent behaviour or the MCP server
      - text: Basic routing tests check that tools are called correctly.
        patterns:
          - Tests check which tool is chosen, or what an MCP tool answers
          - Neither error recovery nor multi-step flows are tested
          - MCP tests do without `InMemoryTransport`
      - text: Tool tests are thorough. They cover the choice of tool, its parameters, recovery from errors and multi-step flows, and MCP is tested with `InMemoryTransport`.
        patterns:
          - Varied inputs lead to the right tool, with valid parameters
          - Tests go from an error to recovery, and through sequences of steps
          - MCP tests call `InMemoryTransport.createLinkedPair()`
          - Test cases record how things fail
      - text: A full eval suite drives development. It reports pass@k and pass^k, allows for non-determinism, detects regressions and runs in CI.
        patterns:
          - It measures pass@k (one of k runs succeeds) and pass^k (all k succeed)
          - Each case runs several times
          - Results are compared with a baseline
          - The suite runs in CI
          - Cases come from real failures in production

  - key: retrievability
    title: Retrievability
    question: Can an agent search the product's own data and trust the results to be rightly scoped, current and attributable?
    notes:
      - >-
        This is about documents, records, catalogue items and support content that the product serves. How an agent
        builds a vector store or RAG pipeline of its own is outside it.
    not_applicable_when: The project offers agents no corpus, documents or records to search.
    examine: [search and retrieval endpoints, OpenAPI paths with query parameters, MCP resources or tools that search, sitemap and feed generators, JSON-LD templates]
    anchors:
      - text: Nothing can be queried. Content comes only as whole pages or files, with no search endpoint, filters or result schema.
        patterns:
          - There is no `/search` route, and no OpenAPI path with query parameters
          - There is neither a sitemap nor a feed
          - There is no structured data markup
      - text: A search or lookup endpoint exists, but it is undocumented or unstructured. It returns HTML fragments or free text in place of typed records, and has no paging.
        patterns:
          - Results are rendered HTML or free text
          - Query parameters are undocumented
          - There is no `limit` or `cursor`
          - There is no result schema
      - text: A documented search or retrieval API has typed queries and results, paging and filters made for retrieval, and freshness or provenance on each result.
        patterns:
          - OpenAPI or a tool schema documents the parameters and the response
          - Results have stable fields (`id`, `title`, `url`, `updated_at`)
          - Filters and paging work and are documented
      - text: Retrieval has a full contract. Results cite their source, are verified to respect permissions, expose freshness and version, and have stable ids to fetch again; limits on bulk or paged retrieval are documented.
        patterns:
          - Each result has a citation or a source identifier
          - A test shows that callers see only what they may
          - Cursor paging holds under concurrent updates
          - A bulk export or feed is documented, with its size and rate limits
