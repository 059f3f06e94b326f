"""Asking git what a pull request changed."""

import subprocess
from pathlib import Path

from portal.bot.job import Job
from reviews.lib.errors import PortalError


def head_commit(folder: Path = Path()) -> str | None:
    found = _git("-C", str(folder), "rev-parse", "--verify", "--quiet", "HEAD")
    return found and found.strip()


def prefix_of(folder: Path) -> str:
    """A folder's path in its repository, with a closing slash. Empty at the top, and outside any."""
    return (_git("-C", str(folder), "rev-parse", "--show-prefix") or "").removesuffix("\n")


def repository_path(file: Path) -> str | None:
    """A file's path as git would list it."""
    top = _git("rev-parse", "--show-toplevel")
    root = Path(top.strip() if top else ".").resolve()
    return file.resolve().relative_to(root).as_posix() if file.resolve().is_relative_to(root) else None


def changed_paths(job: Job, commit: str) -> list[str] | None:
    """Since the branch left its base, with a renamed file under both names. None if no base is known."""
    if not job.base_branch and not job.base_commit:
        return None
    base, head = _fork_point(job, commit), _resolve(commit)
    listed = (
        base and head and _git("diff", "--name-only", "--no-renames", "--no-relative", "-z", base, head, "--")
    )
    if listed is None:
        raise _no_history(job)
    return list(filter(None, listed.split("\0")))


def as_it_was(job: Job, commit: str, file: Path) -> bytes | None:
    """A file where the branch left its base. None if it is new, or git cannot tell."""
    base, path = _fork_point(job, commit), repository_path(file)
    return _git_bytes("cat-file", "blob", f"{base}:{path}") if base and path else None


def _fork_point(job: Job, commit: str) -> str | None:
    if job.base_is_merge_base and job.base_commit and (known := _resolve(job.base_commit)):
        return known
    # The branch first: the event's commit may be from before the base was last merged into the head.
    branches = (
        [f"refs/remotes/origin/{job.base_branch}", f"refs/heads/{job.base_branch}"] if job.base_branch else []
    )
    names = [*branches[:1], *filter(None, [job.base_commit]), *branches[1:]]
    head = _resolve(commit)
    bases = filter(None, map(_resolve, names)) if head else ()
    points = [found.strip() for base in bases if (found := _git("merge-base", base, str(head)))]
    # Once it is merged the branch holds the head itself, and a re-run would find that nothing had changed.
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
    """Its output, or None if it failed."""
    output = _git_bytes(*arguments)
    return None if output is None else output.decode(errors="replace")


def _git_bytes(*arguments: str) -> bytes | None:
    try:
        done = subprocess.run(["git", *arguments], capture_output=True, check=True)  # noqa: S603, S607 (no shell)
    except (OSError, ValueError, subprocess.CalledProcessError):
        return None
    return done.stdout
