# The words of the demo: a shop that does not exist.
names:
  agent-first-page: [
    Checkout, Returns request, Product detail, Developer docs, Order history, Search results, Shopping basket,
    Gift cards, Store finder, Delivery options, Account settings, Wish list, Size guide, Contact support,
    Subscription plans, Invoice archive, Product reviews, Order tracking, Price alerts, Trade accounts,
    Warranty claims, Help centre, Service status, Loyalty points, Address book, Saved cards, Category listing,
    Compare products, Repair booking, Newsletter preferences, Bulk orders, Stock checker, Release notes,
    Partner directory, Refund status, Click and collect, Recall notices, Careers, Press room, Privacy choices,
  ]
  agent-surface: [
    Orders API, Catalogue service, Warehouse CLI, Support assistant, Payments gateway, Search service,
    Shipping SDK, Pricing engine,
  ]
editions: [UK, US, Germany, France, Japan, Brazil, India, Canada, Spain, Australia, mobile, trade]
summaries:
  rose: [Checked again after the release., The fix has shipped., Follow-up from the last review is done.]
  fell: [The redesign dropped this., Stopped working after the framework upgrade.]

# For each dimension: the file cited, then what was found at each level.
findings:
  discoverability:
    - head.html
    - Not in the sitemap, disallowed by robots.txt, and nothing in the head.
    - Listed in the sitemap; nothing else.
    - In the sitemap and allowed by robots.txt.
    - Has schema.org JSON-LD; the alternate link is missing.
    - All four signals, and the JSON-LD id resolves.
  machine-readability:
    - loader.py
    - HTML comes back whatever is asked for.
    - An operation exists, but the page does not name it.
    - A JSON route exists; the Accept header is ignored.
    - Negotiation works and the operation is shown. No ETag.
    - One loader serves both, and a repeated request gets 304.
  write-path:
    - form.html
    - No form and no write operation.
    - The API takes writes that the page never offers.
    - The form posts to a route of its own.
    - The form posts to the API and shows today's allowance.
    - Fields come from the schema, and the answer has the new ref.
  quality-gate:
    - checks.py
    - An empty post was stored as it came.
    - Only a length check.
    - There is a dry run, but no way to contest.
    - Dry run, disputes and reputation all work.
    - Writers see their Brier score, and the rejection rate is public.
  observability:
    - events.py
    - A visit and a write left no trace.
    - Free-text log lines only.
    - Writes publish an event; reads do not.
    - Read and write events, with no version in them.
    - Events carry versioned refs, and the footer links to the dashboard.
  api-surface:
    - openapi.yaml
    - No OpenAPI or Swagger file.
    - Half of the operations have no id.
    - Every operation has an id, examples and advice on when to use it.
    - Arazzo workflows, and an MCP server generated from the spec.
  cli-design:
    - cli/main.go
    - Coloured tables only, and a prompt that cannot be skipped.
    - Three of nine commands take --json.
    - JSON, dry runs and distinct exit codes throughout.
    - Prints its schema and streams NDJSON.
  mcp-server:
    - mcp/server.ts
    - No MCP SDK is imported.
    - Three tools, with one-line descriptions.
    - Annotated tools with output schemas.
    - Paged tools, two transports and a consent policy.
  discovery-aeo:
    - public/llms.txt
    - No llms.txt, and robots.txt blocks AI crawlers.
    - Six links with no descriptions.
    - Sections with described links, and a sitemap with lastmod.
    - Markdown routes and a working API catalog.
  authentication:
    - auth/tokens.py
    - A protected request gets the sign-in page.
    - API keys never expire.
    - Scoped client credentials that last an hour.
    - Revocation and wrong-audience cases are tested.
  error-handling:
    - errors.py
    - Errors have empty bodies.
    - Two different error shapes.
    - Problem details with suggestions on every route.
    - Each error links to its docs, with rate-limit headers.
  tool-design:
    - tools/index.ts
    - No tool definitions.
    - Parameters are called q and data.
    - Clear names, and every field is described.
    - Trimmed output, and tools chosen at run time.
  context-files:
    - AGENTS.md
    - No context file.
    - Generated prose with no commands.
    - Commands first, then boundaries.
    - One curated source that the other files defer to.
  testing:
    - evals/routing_test.py
    - Unit tests only.
    - Checks which tool is chosen, and no more.
    - Covers recovery and multi-step flows.
    - Reports pass@k against a baseline in CI.
  retrievability:
    - search/views.py
    - No search route or feed.
    - Search returns HTML fragments.
    - Typed, paged results with dates.
    - Results cite their source and respect permissions.

# Each run is its age in days, its tier, its outcome, and any friction.
tasks:
  - number: 20
    key: commerce.checkout
    runs_through: product-detail
    runs:
      - [26, synthetic_canary, success]
      - [23, attested_sdk, success]
      - [19, synthetic_canary, success]
      - [15, attested_sdk, success_with_handoff, payment_3ds_user_present]
      - [11, synthetic_canary, success]
      - [6, synthetic_canary, blocked, captcha]
      - [4, attested_sdk, blocked, captcha]
      - [2, attested_sdk, failed, captcha, hidden_fee]
      - [1, anonymous_report, success]
  - number: 32
    key: orders.track
    runs_through: order-history
    runs: [[20, attested_sdk, partial], [12, synthetic_canary, success], [9, synthetic_canary, success], [7, attested_sdk, success],
           [5, synthetic_canary, success], [3, synthetic_canary, success], [1, synthetic_canary, success]]
    recipe:
      steps: [Open /orders., Search for the order's number., Follow the link called Track.]
      success_signals: [The page names a carrier and a delivery date.]
      stop_points: [Before changing the delivery address.]
  - number: 44
    key: subscriptions.cancel
    runs_through: returns-request
    runs: [[52, attested_sdk, success], [47, attested_sdk, abandoned, dark_pattern_cancel], [41, merchant_report, success_with_handoff]]
