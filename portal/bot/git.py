"""Ask git what a pull request changed."""

import subprocess
from pathlib import Path

from portal.bot.job import Job
from reviews.lib.errors import PortalError


def head_commit(folder: Path = Path()) -> str | None:
    found = _git("-C", str(folder), "rev-parse", "--verify", "--quiet", "HEAD")
    return found and found.strip()


def prefix_of(folder: Path) -> str:
    """Return a folder's path in its repository, with a trailing slash. Empty at the root or outside one."""
    return (_git("-C", str(folder), "rev-parse", "--show-prefix") or "").removesuffix("\n")


def repository_path(file: Path) -> str | None:
    """Return a file's path as git would list it."""
    top = _git("rev-parse", "--show-toplevel")
    root = Path(top.strip() if top else ".").resolve()
    return file.resolve().relative_to(root).as_posix() if file.resolve().is_relative_to(root) else None


def changed_paths(job: Job, commit: str) -> list[str] | None:
    """List the paths changed since the merge base, with both names of a rename. None if no base is known."""
    if not job.base_branch and not job.base_commit:
        return None
    base, head = _merge_base(job, commit), _resolve(commit)
    options = ("--name-only", "--no-renames", "--no-relative", "-z")
    listed = base and head and _git("diff", *options, base, head, "--")
    if listed is None:
        raise _no_history(job)
    return list(filter(None, listed.split("\0")))


def read_at_merge_base(job: Job, commit: str, file: Path) -> bytes | None:
    """Return a file's content at the merge base. None if it is new, or git cannot tell."""
    base, path = _merge_base(job, commit), repository_path(file)
    return _git_bytes("cat-file", "blob", f"{base}:{path}") if base and path else None


def _merge_base(job: Job, commit: str) -> str | None:
    if job.base_is_merge_base and job.base_commit and (known := _resolve(job.base_commit)):
        return known
    # Try the remote branch first: the event's commit may predate the last merge of the base into the head.
    branch = job.base_branch
    names = [branch and f"refs/remotes/origin/{branch}", job.base_commit, branch and f"refs/heads/{branch}"]
    head = _resolve(commit)
    bases = filter(None, map(_resolve, filter(None, names))) if head else ()
    points = [found.strip() for base in bases if (found := _git("merge-base", base, str(head)))]
    # After the merge the base branch contains the head, and a re-run would find no changes.
    return next((point for point in points if point != head), next(iter(points), None))


def _no_history(job: Job) -> PortalError:
    base = job.base_branch or job.base_commit
    if _git("rev-parse", "--is-shallow-repository") == "true\n":
        return PortalError(
            f"This clone is shallow, and lacks the history to tell what changed since {base}.",
            code="shallow_clone",
            suggestion="Set `fetch-depth: 0` on actions/checkout, or `GIT_DEPTH: 0` on GitLab; "
            "or name the files with --changed-path.",
        )
    return PortalError(
        f"git cannot tell what changed since {base}.",
        code="no_history",
        suggestion="Run this in a clone that has that branch and the head commit, "
        "or name the files with --changed-path.",
    )


def _resolve(name: str) -> str | None:
    found = _git("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")
    return found and found.strip()


def _git(*arguments: str) -> str | None:
    """Run git and return its output, or None if it failed."""
    output = _git_bytes(*arguments)
    return None if output is None else output.decode(errors="replace")


def _git_bytes(*arguments: str) -> bytes | None:
    try:
        done = subprocess.run(["git", *arguments], capture_output=True, check=True)  # noqa: S603, S607 (no shell)
    except (OSError, ValueError, subprocess.CalledProcessError):
        return None
    return done.stdout
