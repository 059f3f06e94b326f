# A published version never changes. To reword or rescore, add the next version's file.
key: agent-experience
version: 1
title: Agent experience
subject_noun: task
summary: >-
  Whether agents get one task done on one site, judged from reports of their runs. The Agent Experience Score (AES)
  runs from 0 to 100, and decides with the evidence's age and weight whether an agent should try.
source:
  title: CrawlDex Agent Experience Scoring Rubric
  publisher: CrawlDex
  edition: "0.1.0, 2026-06-09"
ours:
  - The source gives weights, caps, bands and penalties, but no formula. How AES and confidence come from them is ours.
  - Reports older than 30 days drop out. If all are, those within 30 days of the newest stand as the last known picture.
  - The buckets are ours. A healthy task has none while its evidence is stale or its confidence low.
  - Refusals are tried before permissions, so that a captcha never proceeds, and low confidence asks for more evidence.

bands:
  - {key: blocked, rating: Blocked, bucket: P0, lowest: 0, highest: 34, risk_level: high, meaning: Agents should not try this alone. Any blocking friction puts a task here.}
  - {key: constrained, rating: Constrained, bucket: P1, lowest: 35, highest: 59, risk_level: medium, meaning: It may work while a person watches or takes over.}
  - {key: degraded, rating: Degraded, bucket: P2, lowest: 60, highest: 79, risk_level: low, meaning: It mostly works if the agent checks as it goes. Any friction holds a task here at best.}
  - {key: healthy, rating: Healthy, bucket: Healthy, lowest: 80, highest: 100, risk_level: low, meaning: Agents get through and meet no friction.}

guidance:
  - title: Report what happened
    text: Send one report for each real attempt, the failures too, with the time of the attempt.
  - title: Send references, not contents
    text: A hash, a trace id or a public address is evidence. Passwords, cookies, tokens, payment, account or medical data, screenshots and what users wrote are not.
  - title: Stop before what cannot be undone
    text: No score allows an agent to pay, book, cancel, submit or change an account unless the user asked for exactly that.

# Nobody gives a task levels. Its dimensions are under `runs`.
dimensions: []

runs:
  outcomes: {success: 1, success_with_handoff: 0.8, partial: 0.4, blocked: 0, failed: 0, abandoned: 0}
  tiers:
    - {key: seeded_example, weight: 0.15, cap: 6}
    - {key: anonymous_report, weight: 0.2, cap: 1, needs_trust: true}
    - {key: public_web_observation, weight: 0.35, cap: 8}
    - {key: merchant_report, weight: 0.45, cap: 4}
    - {key: attested_sdk, weight: 0.7, cap: 12}
    - {key: synthetic_canary, weight: 1, cap: 20}
  default_tier: attested_sdk
  anonymous_tier: anonymous_report
  observed_tier: public_web_observation

  fresh_days: 7
  aging_days: 30
  full_weight: 5
  low_confidence_to: 0.39
  medium_confidence_to: 0.74

  blocking_friction: [captcha, bot_blocked, price_mismatch]
  user_presence_friction: [2fa_user_present, payment_3ds_user_present, login_required, forced_account_creation]

  dimensions:
    - key: reachability
      title: Reachability
      question: Can an agent get to where the task starts?
      penalty: 12
      friction: [bot_blocked, captcha, login_required]
    - key: navigability
      title: Navigability
      question: Can it tell what to do next, and do it?
      penalty: 12
      friction: [forced_account_creation, dark_pattern_cancel, support_dead_end]
    - key: task_completability
      title: Task completability
      question: Does the task end in a sign of success that can be checked?
      penalty: 12
      friction: [human_handoff_required, captcha, bot_blocked, policy_unparseable]
    - key: transactability
      title: Transactability
      question: Can it pay, book or submit safely?
      penalty: 12
      friction: [payment_3ds_user_present, price_mismatch, hidden_fee]
    - key: recoverability
      title: Recoverability
      question: After an error, an identity check or a handoff, is there a clear way on or back?
      penalty: 12
      friction: [human_handoff_required, no_confirmation_email, support_dead_end]
    - key: policy_parseability
      title: Policy parseability
      question: Can a program read the fees and the terms, and the rules for returning and cancelling?
      penalty: 12
      friction: [policy_unparseable, refund_policy_unclear, return_policy_unclear, terms_unparseable]
    - key: trust_safety
      title: Trust and safety
      question: Is the flow free of concealed charges, tricks, and doubt about steps that are final?
      penalty: 12
      friction: [price_mismatch, hidden_fee, payment_3ds_user_present, bot_blocked]
    - key: efficiency
      title: Efficiency
      question: How few steps, seconds and tokens does it take?
      penalty: 12
      friction: [captcha, 2fa_user_present, human_handoff_required, forced_account_creation]
