# A published version never changes. To reword or rescore, add the next version's file.
key: agent-first-page
version: 1
title: Agent-first page
subject_noun: page
summary: >-
  How close one page comes to serving people and agents alike: HTML for one, JSON for the other, over the same
  data, the same ways to write and the same quality gates.
source:
  title: Agent-First Page Rubric
  publisher: SciDEX
  edition: "2026-05-17"
ours:
  - The source's anchors name its own company's systems. These are worded for any site, with every condition kept.
  - Where the source leaves a gap between two anchors, the lower level holds, as in its worked example.
  - The advice on doubt, real tasks and counting defects is borrowed from the project rubric's source.

bands:
  - {bucket: P0, lowest: 0, highest: 5, meaning: Agents can hardly find or use this page. Fix it before anything else.}
  - {bucket: P1, lowest: 6, highest: 12, meaning: The gaps are wide enough that only people can use it. Plan it for the next batch.}
  - {bucket: P2, lowest: 13, highest: 18, meaning: "Most of it is there. What remains is polish, such as consistency, one generic read operation, ETags and calibration."}
  - {bucket: Healthy, lowest: 19, highest: 20, meaning: Good enough to copy. Hold it up as the example when reviewing other pages.}
caps:
  - {at_or_under: 0, bucket: P1}

guidance:
  - title: Score what has shipped
    text: Plans earn nothing. Meet the page as a new agent would; what you can learn only from the code is not on the page.
  - title: One dimension at a time
    text: Hold each dimension against its own anchors, and do no averaging in your head.
  - title: When unsure, go lower
    text: An anchor is a minimum. Pick the highest level whose conditions all hold.
  - title: Try one real task
    text: Do something useful with the page through the client that an agent would use.
  - title: Count a defect once
    text: Charge it to the dimension where its cause lies, and only mention its effects elsewhere.
  - title: Cite what you saw
    text: Name the file, route or operation behind each level, so that the next person can check it.
  - title: A zero is a bug
    text: File a follow-up for it before anyone calls the page done, and score again whenever a change touches the page.
  - title: The anchor outranks taste
    text: If you think that an anchor is wrong, follow it anyway and propose a change to the rubric.

dimensions:
  - key: discoverability
    title: Discoverability
    question: Could a crawling agent that knows nothing of this page come across it?
    notes:
      - >-
        Four signals count: an entry in the sitemap, permission in robots.txt, JSON-LD in the HTML, and a
        `<link rel="alternate" type="application/json">` element.
    examine: [sitemap.xml or the code that builds it, robots.txt, "the page's `<head>`"]
    anchors:
      - text: No signal is present. Someone has to hand the agent the address.
      - text: One signal is present, usually the sitemap entry or the robots.txt permission. The page has no structured data.
      - text: Two signals are present, usually the sitemap entry and the robots.txt permission. JSON-LD and the alternate link are both absent.
      - text: Three signals are present (say, all but the alternate link), and the JSON-LD makes correct use of schema.org or the site's own published vocabulary.
      - text: All four are present. The alternate link leads to a generic API operation that fetches any record by type and id, and following the JSON-LD's `@id` reaches a lasting reference for the record.

  - key: machine-readability
    title: Machine-readability
    question: Having found the page, can an agent get the same data without parsing HTML?
    notes:
      - >-
        Look for an API operation (get, list or search) that returns the data shown, its signature on the page, a
        JSON variant of the route, and JSON in answer to `Accept: application/json` at the canonical address.
    examine: [the page's loader or view, the API operation behind it, "the response headers, with and without `Accept: application/json`"]
    anchors:
      - text: There is only HTML, with neither an API operation nor a JSON variant.
      - text: An API operation returns the data, but the page never names it, so an agent has to guess.
      - text: Either the page documents the operation's signature or a JSON variant exists. One of the two is missing.
      - text: The page shows the operation's name and arguments, the JSON variant has the shape of the data that the page loads, and content negotiation works.
      - text: Everything in level 3. One loader feeds both HTML and JSON, so their schemas cannot drift, and the JSON carries `ETag` or `Last-Modified` for cheap polling.

  - key: write-path
    title: Write path
    question: Can an agent add something here, or only read?
    notes:
      - >-
        A contribution is any write, such as creating, commenting, signalling, linking or trading. A write limit may
        be a daily cap for each actor, a cooldown or a cost in tokens.
    examine: ["each `<form action>` on the page", the API operation that writes, the answer to a successful write]
    anchors:
      - text: The page is read-only. Nothing can be contributed by any route.
      - text: An API operation accepts contributions, but the interface does not show it, so an agent must already know of it.
      - text: The page has a form, but it posts to a route made for the interface alone, which mirrors no API operation and may drift from it.
      - text: The form's action mirrors the API operation, the write limit is shown (such as how many posts are left today), and there is a visible way to contribute.
      - text: Everything in level 3. The form is generated from the operation's schema, with no second list of fields, and the answer holds the new record's reference for an agent's next call.

  - key: quality-gate
    title: Quality gate
    question: What keeps poor writes out, and what happens to those that get in?
    notes:
      - To contest a write is to challenge it, vote it down or send it to debate.
    examine: [the operation that checks a write in advance, the way to contest a write, reputation and rejection counters]
    anchors:
      - text: Writes are stored as they come, with no validation and no way to contest them.
      - text: There are ad-hoc checks, such as a pattern or a length, but no checking operation to call and no way to contest a write.
      - text: Either an operation checks a write in advance or a stored write can be contested. One of the two is missing.
      - text: An operation checks a write in advance, a stored write can be contested, and the outcome updates the writer's reputation.
      - text: Everything in level 3. Writers see how their calibration moves (Brier score, change in reputation), and the page's spam or rejection rate is public.

  - key: observability
    title: Observability
    question: Does use of the page leave signals that other agents and operators can act on?
    notes:
      - >-
        A structured log line needs the agent's id, the operation, the latency and the status. Counters cover page
        views, writes or errors.
    examine: [the events published on a read and on a write, the handler's log line, analytics counters and dashboards]
    anchors:
      - text: The page produces no events, no structured logs and no counters.
      - text: There are free-text logs, but neither events nor counters.
      - text: Writes publish an event and reads do not. Logs are structured in part.
      - text: Reads and writes both publish events, logs are structured with all the required fields, and an analytics counter is kept.
      - text: Everything in level 3. Events carry a full reference (`type:id@version`) so that subscribers can drop repeats, and a dashboard of this page's activity is linked from it.
