"""Reviews: the ledger, drafts, cautions, comments and the review screen."""
