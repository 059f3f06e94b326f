# By group and route: `id | when to use it | what not to use it for`. Ids are public names, and stay.
# A route with only a `post` is an action, whose GET shows what it would act on. `contribute` names the
# writes that its page offers beside its own, and `writer` says who posts, if not any account.
# After a change, run `make schema`.

Backlog:
  home:
    get: get_home | you want a short view of the drafts, subjects and decisions that wait for you | the whole of any of those, which each have a list
  backlog:
    get: list_backlog | you need to know what to fix first, or how many subjects are in each bucket | evidence, which `get_subject` gives for one subject
    contribute: [edit_subjects]
  edit-many:
    post: edit_subjects | many subjects need one owner, or the same tags added or removed | changing scores, which `score_subjects` does for many at once
    example: {subjects: [demo/checkout], add_tags: [urgent]}
  waive-many:
    post: waive_subjects | a manager accepts that some subjects stay as they are until a date | one dimension across a tag, which `create_waiver` covers
    example: {subjects: [demo/checkout], reason: It is being rebuilt., expires_on: "2027-06-30"}
  queue:
    get: list_queue | you are a reviewer, and want the subjects that most need a review | remediation order, which `list_backlog` gives by severity
  confirm-many:
    post: confirm_subjects | you have checked that the current scores of some subjects still hold | a level that has changed, which takes `create_review`
    example: {subjects: [demo/checkout]}
  dashboard:
    get: get_dashboard | you want counts, trends and the best fixes over every project that you can see | single rows, which `list_backlog` pages through
    redirects: With `project`, to `get_project_dashboard`.
  project-dashboard:
    get: get_project_dashboard | you want counts, trends and the best fixes within one project | a comparison of projects, which `get_dashboard` has
  regressions:
    get: list_regressions | you want to know which subjects got worse, when, and whether they recovered | what is bad now, which `list_backlog` tells
  report:
    get: get_report | you need what was fixed, got worse or ran late between two days | polling, since it reads every change in its period
  search:
    get: search_records | you know some words of a subject, its evidence or a follow-up, and not where it is | filtering by bucket or owner, which `list_backlog` does
  ref:
    get: resolve_ref | you hold a ref, from any answer or event, and need the thing or an old version of it | finding something by its name, which `search_records` does

Projects:
  projects:
    get: list_projects | you need the slugs of the projects that you can see, with their counts | the subjects in one, which `list_subjects` gives
    post: create_project | a site or repository needs a place with its own members, and you will manage it | a single page, which is a subject of a project
    example: {name: Company website}
  project:
    get: get_project | you need one project's settings, its counts, or what you may do in it | trends over time, which `get_project_dashboard` has
    post: edit_project | a project's name, repository, visibility or deadlines must change, and you manage it | the rules for pull requests, which `edit_gate` sets
    example: {p0_days: 14}

Subjects:
  subjects:
    get: list_subjects | you need a project's subjects with their levels, or the slug of one | an order by severity, which `list_backlog` gives
    post: create_subject | one page or package should be scored, and the project does not have it yet | a task, which its first run adds
    example: {title: Careers, rubric: agent-first-page, url: "https://example.com/careers"}
  add-subjects:
    post: add_subjects | you have a list of addresses, each of which should become a subject | finding a site's pages, which `read_site` does from its sitemap
    example: {rubric: agent-first-page, urls: ["https://example.com/careers"]}
  subject:
    get: get_subject | you need one subject's result and evidence, or its `version` before a review | its earlier scores, which `list_reviews` has
    post: edit_subject | a subject's title, address, paths, owner or tags must change | its scores, which only `create_review` and its like change
    example: {tags: [docs]}
    contribute: [create_review, open_challenge]
  archive-subject:
    post: archive_subject | a page or package is gone, and should leave the backlog with its history kept | putting work off, which `waive_subjects` does until a date
  restore-subject:
    post: restore_subject | an archived subject is in use again, and belongs back in the backlog | bringing back older scores, which takes a new review
  examples:
    get: list_examples | you want Healthy subjects under the same rubric, to see how they earned it | the wording of the anchors, which `get_rubric` has

Reviews:
  reviews:
    get: list_reviews | you need a subject's history, with who changed which level and why | the scores that stand now, which `get_subject` gives
    post: create_review | you have judged some of a subject's dimensions as shipped, and have evidence | work in a pull request, which `post_delta` proposes
    example: &review {scores: [&score {dimension: write-path, level: 3, evidence: [{location: "src/form.py:12-30"}]}]}
  review:
    get: get_review | you need one review with its evidence, and the result that it left | the scores that stand now, which later reviews may have changed
  draft:
    get: get_draft | you want your unfinished review, with what submitting it would be warned of | anyone else's draft, which is never shown
    post: save_draft | a review is not finished, and you want it kept for yourself | changing official scores, which takes `create_review` once you are done
    example: *review
  score-many:
    get: list_scorable_subjects | you want the subjects that have one dimension, before you score them together | archived subjects or tasks, which it leaves out
    post: score_subjects | one fact, such as a shared robots.txt, gives many subjects the same score | subjects whose evidence differs, which each need `create_review`
    example: {subjects: [checkout], scores: [*score]}
  recent-evidence:
    get: list_recent_evidence | you want to cite again what a project's reviewers have cited lately | finding older evidence, which `search_records` does by its words
  blank-evidence:
    post: blank_evidence | a piece of evidence holds a secret, which must go from every copy for good | evidence that is only wrong, which a later review supersedes
    example: {reason: It held a token.}

Rubrics:
  rubrics:
    get: list_rubrics | you need the keys, dimensions and anchors of every rubric at its newest version | the versions that a project uses, which `list_adoptions` gives
    post: publish_rubric | a site admin has a new rubric, or a new version of one, in YAML or JSON | moving a project to it, which `adopt_rubric` does
    example:
      text: '{key: docs, title: Docs, dimensions: [{key: clarity, title: Clarity, anchors: [None, Some, Good, Best]}], bands: [{bucket: P0, lowest: 0, highest: 0}, {bucket: P1, lowest: 1, highest: 1}, {bucket: P2, lowest: 2, highest: 2}, {bucket: Healthy, lowest: 3, highest: 3}]}'
  rubric:
    get: get_rubric | you need the anchors that a level must meet, or the thresholds of the buckets | working out a total, which `calculate_result` does
  calculator:
    writer: anyone
    post: calculate_result | you want the total, cap and bucket of some levels or reports, with nothing stored | checking evidence, which a dry run of `create_review` does
    example: {scores: [{dimension: write-path, level: 3}]}
  adoptions:
    get: list_adoptions | you need the version of each rubric that a project scores under | the wording of a version, which `get_rubric` has
  adoption:
    get: get_adoption | you want to know which subjects another version of a rubric would move | making that change, which `adopt_rubric` does
    post: adopt_rubric | a project should score under another published version, and you have read its preview | trying one out, since scores that it drops stay dropped
    example: {version: 1}

Pull requests:
  deltas:
    get: list_deltas | you want what pull requests have proposed for one subject, newest first | its official history, which `list_reviews` has
    post: post_delta | a pull request changes one subject's scores, and its other proposals should stay | what has shipped already, which `create_review` records
    example: {pull_request: 7, commit: 9fceb02, scores: [*score]}
  pulls:
    get: list_pulls | you want a project's pull requests with their verdicts, or those that await a decision | their scores, which `get_pull` has
  pull:
    get: get_pull | you need a pull request's deltas, its verdict, or the Markdown for its comment | the state on the forge, which the portal only hears of
    post: post_pull | a CI job has all that a commit proposes, to replace what was posted before | adding one subject to the others, which `post_delta` does
    example: {commit: 9fceb02, deltas: [{subject: checkout, scores: [*score]}]}
  approve-pull:
    post: approve_pull | a person has checked a pull request's deltas, which should apply once it merges | your own deltas, or any as a bot
  reject-pull:
    post: reject_pull | a pull request's deltas are wrong, and must not become official on its merge | a delta that is nearly right, which `amend_delta` corrects
    example: {reason: The form is not shipped.}
  amend-delta:
    post: amend_delta | one subject's delta should be approved with other levels or evidence | a delta that is right as it stands, which `approve_pull` takes
    example: *review
  merge-pull:
    post: merge_pull | the forge has merged a pull request, so that its approved deltas should apply | merging anything on the forge, which the portal never does
  close-pull:
    post: close_pull | the forge has closed a pull request unmerged, so that its deltas should go | disagreeing with its scores, which `reject_pull` records
  gate:
    get: get_gate | you need the rules by which a project's pull requests pass or fail | the verdict on one of them, which `get_pull` gives
    post: edit_gate | pull requests should fail on more or less, or a bot should be trusted | letting one pull request through, which `approve_pull` does
    example: {require_deltas: true}

Follow-ups:
  follow-ups:
    get: list_follow_ups | you want the zeros and the assigned or discussed work across projects | steps that are only implied, which `list_subject_follow_ups` includes
  subject-follow-ups:
    get: list_subject_follow_ups | you want every step that would raise one subject, with the anchor to meet | work across subjects, which `list_follow_ups` gives
    post: add_follow_up | you found a defect that the step to the next anchor does not describe | that step itself, which exists already and `edit_follow_up` assigns
    example: {dimension: write-path, text: Show the write limit beside the form.}
  follow-up:
    get: get_follow_up | you need one follow-up's text, owner, state and link to a tracker | its discussion, which `list_follow_up_comments` has
    post: edit_follow_up | a follow-up needs an owner or a tracker link, or a reviewer's own is done | closing a step, which only a higher score does
    example: {owner: "@me"}
  comments:
    get: list_follow_up_comments | you want what people have said on one follow-up, oldest first | changes to its owner or state, which the audit log has
    post: add_follow_up_comment | you have something to say about one follow-up to all who can see the project | contesting a score, which `open_challenge` does
    example: &comment {text: I will take this next week.}
  remove-comment:
    post: remove_follow_up_comment | a comment on a follow-up should no longer be shown to anyone | a secret that is in evidence too, which `blank_evidence` removes

Waivers:
  waivers:
    get: list_waivers | you want a project's waivers, with their reasons and last days | the subjects under one, which `list_waiver_subjects` gives
    post: create_waiver | one dimension should not count toward deadlines for the subjects with a tag | whole subjects, which `waive_subjects` covers by name
    example: {dimension: write-path, tag: docs, reason: These pages are read-only., expires_on: "2027-06-30"}
  waiver:
    get: get_waiver | you need one waiver's reason and state, and who granted it | the subjects under it, which `list_waiver_subjects` gives
  waiver-subjects:
    get: list_waiver_subjects | you want the subjects that a waiver covers or has covered, and until when | their scores, which a waiver never changes
  revoke-waiver:
    post: revoke_waiver | a waiver should end before its last day, so that the clocks run again | one that has expired, which has ended by itself

Governance:
  challenges:
    get: list_challenges | you want a project's challenges, such as the open ones that need a ruling | those to one subject, which `list_subject_challenges` gives
  subject-challenges:
    get: list_subject_challenges | you want to know which of one subject's scores are or were contested | its official history, which `list_reviews` has
    post: open_challenge | you hold that someone's score is wrong, have evidence, and want a manager to rule | a page that has since changed, which takes `create_review`
    example: *score
  challenge:
    get: get_challenge | you need both sides of one challenge, and its ruling if it has one | its discussion, which `list_challenge_comments` has
  ruling:
    post: rule_on_challenge | you manage the project, are no party, and have weighed both sides for good | an opinion, which `add_challenge_comment` takes
    example: {upheld: true, reason: The form posts to the API.}
  withdraw-challenge:
    post: withdraw_challenge | you opened a challenge, and no longer hold that the score is wrong | someone else's challenge, which takes `rule_on_challenge`
  challenge-comments:
    get: list_challenge_comments | you want the discussion of one challenge, oldest comment first | the reason for its ruling, which `get_challenge` has
    post: add_challenge_comment | you have an argument or a question for the parties to a challenge | deciding it, which only `rule_on_challenge` does
    example: *comment
  remove-challenge-comment:
    post: remove_challenge_comment | a comment on a challenge should no longer be shown to anyone | taking the challenge back, which `withdraw_challenge` does
  rounds:
    get: list_rounds | you want a project's blind rounds, with who has submitted to each | measures of agreement, which `get_calibration` has
  subject-rounds:
    get: list_subject_rounds | you want the blind rounds of one subject, open or ended | the submissions to one, which `get_round` compares
    post: open_round | two or more reviewers should score a subject without seeing each other's levels | one disputed dimension, which `open_challenge` settles
    example: {reviewers: [invented-1, invented-2]}
  round:
    get: get_round | you want a blind round's submissions side by side, once yours is not awaited | the official scores, which `get_subject` gives
  blind-draft:
    get: get_blind_draft | you have a seat in a blind round, and want your unfinished review for it | your ordinary draft, which `get_draft` has
    post: save_blind_draft | your review for a blind round is not finished, and should be kept | handing it in, which `submit_blind_review` does
    example: *review
  submissions:
    get: list_blind_reviews | you want what has been submitted to a blind round, once yours is not awaited | a comparison of levels, which `get_round` has
    post: submit_blind_review | you have a seat in a blind round, and have scored every dimension | official scores, which change only with `settle_round`
    example: *review
  settle-round:
    post: settle_round | the blind reviews are in, and a manager chooses the levels that become official | ending it with no change, which `cancel_round` does
    example: {levels: {write-path: 2}}
  cancel-round:
    post: cancel_round | a blind round should end without any change to the official scores | one whose reviews should count, which `settle_round` ends
  calibration:
    get: get_calibration | you want a project's rejection rate, and how far its reviewers agree | your own leniency or Brier score, which `get_record` has
  record:
    get: get_record | you want to know how your own scores have fared under rulings and approvals | anyone else's record, which is never shown

Probes:
  findings:
    get: get_findings | you want the facts that probes saw of a subject, and the levels that they suggest | official scores, since a suggestion is none
    post: upload_findings | you ran `anchorline probe` yourself, on a checkout or a page behind sign-in | a public page, which `probe_subject` has the server fetch
    example: {source: page, signals: {llms_txt: {outcome: missing, kind: url, location: "https://example.com/llms.txt", detail: It answered 404.}}}
  probe-subject:
    post: probe_subject | the server should fetch one page now, and gather evidence for its review | many pages, which `create_batch` probes with fewer requests
  sites:
    get: list_sites | you want the sites whose pages were lately listed for a project | the subjects made of them, which `list_subjects` gives
    post: read_site | you have a site or sitemap, and want to choose among its pages | addresses that you know already, which `add_subjects` takes
    example: {url: "https://example.com/sitemap.xml"}
  site:
    get: get_site | you wait for a site to be read, or try patterns against its pages | adding the pages, which `add_site_pages` does
  add-pages:
    post: add_site_pages | the pages that your patterns choose should become subjects, and be probed | trying patterns out, which `get_site` does
    example: {include: [/docs]}
  probes:
    get: list_batches | you want a project's recent batches of probes, with their progress | what they found, which `get_findings` has for each subject
    post: create_batch | many pages should be probed again, or those that have waited longest | a checkout, which only `anchorline probe repo` reads
    example: {subjects: [checkout]}
  batch:
    get: get_batch | you wait for a batch of probes, or want the pages that failed in it | the findings themselves, which `get_findings` has
  allowed-ranges:
    get: list_allowed_ranges | a site admin wants the private addresses that probes may fetch from | webhooks, which each have a setting of their own
    post: allow_range | probes should reach pages on a private network, and you are a site admin | public addresses, which are allowed already
    example: {network: 10.1.0.0/16}
  remove-range:
    post: remove_range | probes should no longer reach a private range that was allowed | stopping scheduled probes, which a project's `probe_days` does

Scorecard files:
  imports:
    get: list_imports | you want a project's recent imports, with their progress and counts | the cards of one, which `get_import` lists
    post: import_scorecards | scores exist in Markdown, a spreadsheet or JSON, and should come in together | a review that you make now, which `create_review` records
    example: {text: "Page,Dimension,Score\n/careers,Write Path,2"}
  import:
    get: get_import | you wait for an import, or want each card's result and discrepancies | a preview, which is a dry run of `import_scorecards`
  scorecard:
    get: export_scorecard | you want one subject's scores as a file to keep in a repository | its history, which `list_reviews` has and no file holds
  scorecards:
    get: export_scorecards | you want all of a project's current scores as files or a spreadsheet | a backup, which `anchorline backup` makes of everything

Tasks:
  runs:
    writer: anyone
    get: list_runs | you want the reports behind a task's score, or those that wait for trust | the score itself, which `get_preflight` gives
    post: report_run | an agent has tried a task on a site, whether or not it succeeded | secrets or personal data, which are refused
    example: {site: example.com, task: orders.track, outcome: success}
  preflight:
    writer: anyone
    get: get_preflight | an agent is about to try a task, and can put its question in the address | telling of an attempt, which `report_run` does
    post: ask_preflight | an agent is about to try a task, and its client posts the question | telling of an attempt, since this stores nothing
    example: {site: example.com, task: orders.track}
  run:
    get: get_run | you need one report's details, and the weight that it has now | the score of its task, which `get_preflight` gives
  trust-run:
    post: trust_run | a person has checked an anonymous report, which should now count | a report that came with a token, which counts already
  dismiss-run:
    post: dismiss_run | a report is wrong or was a test, and should stop counting | an old failure that was real, which ages out by itself
    example: {reason: It was a test.}
  restore-run:
    post: restore_run | a report was dismissed by mistake, and should count again | bringing back erased details, which are gone for good
  recipes:
    get: list_recipes | you want the proposed, approved or retired steps for a project's tasks | the one to follow now, which `get_preflight` includes
    post: propose_recipe | you know steps by which an agent completes a task, and where it must stop | the outcome of one attempt, which `report_run` takes
    example: {site: example.com, task: orders.track, steps: [Open the account page, Choose Orders]}
  recipe:
    get: get_recipe | you need one version of a task's recipe, with its author and state | deciding whether to try the task, which `get_preflight` does
  approve-recipe:
    post: approve_recipe | a manager has checked a proposed recipe, which agents should now be given | changing its steps, which takes another `propose_recipe`
  retire-recipe:
    post: retire_recipe | a recipe no longer works or holds a secret, and agents should not get it | replacing it, which approving a newer one does
  reporters:
    get: list_reporters | a manager wants the tokens that report to a project, with their highest tiers | their reports, which `list_runs` gives
  reporter:
    get: get_reporter | a manager needs the highest tier that one token's reports may claim | the token's secret, which is never stored
    post: edit_reporter | one token's later reports should be able to weigh more, or less | reports that it has sent, which keep their tier
    example: {highest_tier: synthetic_canary}
  task-history:
    get: get_task_history | you want a task's score at the end of each recent day | a page or a project, whose history `list_reviews` has
  links:
    get: list_links | you want the pages that a task runs through, or the tasks through a page | links between web pages, which are not kept
    post: link_subjects | a task runs through a page, so that its failures should call that review into question | two pages or two tasks
    example: {subject: checkout}
  remove-link:
    post: remove_link | a task no longer runs through a page, or never did | hiding a real disagreement, which a new review settles

Events:
  feed:
    get: follow_feed | a program must see every read and write once, by polling `resume` | a look at the latest, which `list_activity` gives newest first
  activity:
    get: list_activity | you want the latest reads and writes of one thing, with counts by day | following events without a gap, which `follow_feed` does
  events:
    get: list_audit_events | a member wants to know who changed what in a project, by person or day | following new events, since only `follow_feed` misses none
  webhooks:
    get: list_webhooks | a manager wants a project's webhooks, and how their last deliveries went | their addresses or secrets, which are never shown
    post: create_webhook | a service or a Slack channel should hear of regressions and missed deadlines | every event, which `follow_feed` gives
    example: {url: "https://example.com/hook"}
  webhook:
    get: get_webhook | a manager needs one webhook's settings, and whether it is paused | what it has sent, which `list_deliveries` has
    post: edit_webhook | a webhook should pause, take another name, or tell of other things | another address, which takes a new webhook
    example: {paused: true}
  test-webhook:
    post: test_webhook | you want a signed test message sent, to check the receiver | sending a real message again, which `retry_delivery` does
  remove-webhook:
    post: remove_webhook | a receiver is gone for good, and its deliveries may go too | a break, for which `edit_webhook` pauses it
  deliveries:
    get: list_deliveries | a message did not arrive, and you want each attempt with its status | older messages than 30 days, which are forgotten
  retry-delivery:
    post: retry_delivery | a receiver works again, and should get a message that had failed | checking a new receiver, which `test_webhook` does

Badges:
  project-badge:
    get: get_project_badge | a README should show how a public project stands, as an image | a private project, which needs `create_badge_link`
  subject-badge:
    get: get_subject_badge | a README should show one subject's bucket and total, as an image | a subject of a private project, which needs `create_badge_link`
  secret-badge:
    get: get_linked_badge | you hold a badge's secret address, and have no account to send | anything more than the badge, which that address never gives
  badge-links:
    get: list_badge_links | a manager wants to know which secret badge addresses are in use | the addresses themselves, which are shown only once
    post: create_badge_link | a private project's badge should show where nobody is signed in | a public project, whose badge needs no secret
    example: {label: README}
  revoke-badge-link:
    post: revoke_badge_link | a secret badge address has spread too far, or is no longer needed | a public project's badge, which follows its visibility

Access:
  members:
    get: list_members | you need the people of a project with their roles, or the user name of one | its bots, which `list_bots` gives
  member:
    get: get_member | you need the role that one person or bot has in a project | what you may do yourself, which `get_project` tells
    post: edit_member | a person or a bot needs a stronger or a weaker role in a project | making a site admin, which `edit_person` does
    example: {role: reviewer}
  remove-member:
    post: remove_member | a person or a bot should lose its access to one project | removing their reviews, which stay in the history
  invitations:
    get: list_invitations | a manager wants the invitations to a project that are still open | their links, which are shown only once
    post: create_invitation | a person should join a project, by a link that works once | a program, which `create_bot` gives an account
    example: {role: reviewer}
  revoke-invitation:
    post: revoke_invitation | an invitation went to the wrong person, and has not been used | someone who has joined, whom `remove_member` removes
  join:
    writer: browser
    post: accept_invitation | a browser holds an invitation's link, with or without an account | a program, which works as a bot with a token
    example: {username: newcomer, password: correct horse battery}
  bots:
    get: list_bots | you need the bots of a project, with their names and roles | their tokens, which `list_bot_tokens` gives
    post: create_bot | a program needs an account that belongs to the project, and outlives you | a script of your own, for which `create_token` does
    example: {name: nightly}
  bot-tokens:
    writer: browser
    get: list_bot_tokens | a manager wants one bot's tokens, with their scopes and when they expire | their secrets, which are never stored
    post: create_bot_token | a manager who is signed in with a browser gives a bot a way in | a request with a token, which cannot make another
    example: &token {name: CI, scopes: [delta]}
  tokens:
    writer: browser
    get: list_tokens | you want your own tokens, with their scopes and when they expire | their secrets, which are never stored
    post: create_token | you are signed in with a browser, and a script should act as you | a request with a token, which cannot make another
    example: *token
  revoke-token:
    post: revoke_token | a token has leaked or is not needed, and must stop working at once | a pause, since a revoked token never works again
  account:
    get: get_account | you want to know whose token or sign-in you are using | your role in a project, which `get_project` tells
    post: edit_account | the name that is shown beside your scores should change | your user name, which always stays the same
    example: {name: Invented Reviewer}
  password:
    writer: browser
    post: change_password | you are signed in with a browser, and want another password | a lost password, which takes a link from `create_reset_link`
    example: {current_password: correct horse battery, new_password: another long phrase}
  people:
    get: list_people | a site admin wants everyone who has an account on this server | the members of a project, which `list_members` gives
  person:
    writer: browser
    get: get_person | a site admin needs one person's rights, and when they last signed in | their roles in projects, which `list_members` gives
    post: edit_person | a person should become or stop being a site admin, or has left the company | a role in one project, which `edit_member` sets
    example: {is_admin: true}
  reset-link:
    writer: browser
    post: create_reset_link | a person has lost their password, and a site admin sends them a way in | a newcomer, who needs `create_invitation`
  sign-in:
    writer: browser
    post: create_session | a person signs a browser in with a user name and a password | a program, which sends a bearer token with each request
    example: {username: admin, password: correct horse battery}
  sign-in-link:
    writer: browser
    post: use_sign_in_link | a browser holds a one-time link, and its person may choose a password | a program, which sends a bearer token instead
    example: {new_password: correct horse battery}
  sign-out:
    writer: browser
    post: end_session | a person is done in this browser, and it should be signed out | ending a token, which `revoke_token` does

The site:
  reference:
    get: list_operations | you want a short list of what can be called, and when to call each | generating a client, for which `get_openapi` has the schemas
  operation:
    get: get_operation | you know an operation's id, and need its arguments and an example | the nested keys of its answer, which `get_openapi` has
  errors:
    get: list_error_codes | you write a client, and want every `code` that a problem can have | errors that have happened, which the server's log has
  error:
    get: get_error_code | a problem's `doc_uri` led you here, and you want its cause and remedy | the faulty fields, which the problem's own `errors` names
  health:
    get: get_health | a supervisor wants to know that the process is up and reaches its database | the state of the worker, which `get_readiness` tells
  readiness:
    get: get_readiness | a load balancer or an operator wants the state of the database, the broker and the backlog | restarting the process, since an outage elsewhere fails it too
  files:openapi:
    get: get_openapi | you generate a client or tools, and need every schema and example | a quick look, since it is large and `list_operations` is not
  files:llms:
    get: get_llms_txt | an agent meets this portal for the first time, and needs a short map | private projects, which it never names
  files:robots:
    get: get_robots_txt | a crawler wants to know what it may fetch, and where the sitemap is | access rules, which every address enforces by itself
  files:sitemap:
    get: get_sitemap | a crawler wants every public page, with when it last changed | private projects, which it never lists for anyone
  files:metrics:
    get: get_metrics | Prometheus scrapes request counts and recompute lag, with a site admin's token | counts of scores, which `get_dashboard` has
