"""An Allow that opens a blocked file and little else, where a person would write one."""

from maycrawl.edit.patch import Edit, delete, insert_after, rewrite
from maycrawl.protocol.patterns import Rule, matches, to_glob
from maycrawl.protocol.policy import Policy
from maycrawl.robots import Robots
from maycrawl.site.typical import ASSET_ROLES, role_of


def file_allow(policy: Policy, url: str) -> str | None:
    """For this file alone, with any query if it has one."""
    path = policy.path_of(url)
    file, mark, _ = path.partition("?")
    return _if_sound(policy, path, file + (mark or "$"))


def exact_allow(policy: Policy, url: str) -> str | None:
    """For this URL alone, with just its query."""
    path = policy.path_of(url)
    return _if_sound(policy, path, f"{path}$")


def type_allow(policy: Policy, url: str, folder: str) -> str | None:
    """For the files of its type in the folder. A name such as load.php shows no type."""
    path = policy.path_of(url)
    file, mark, _ = path.partition("?")
    if role_of(path) not in ASSET_ROLES:
        return file_allow(policy, url)
    return _if_sound(policy, path, f"{folder}*{file[file.rindex('.') :]}{mark or '$'}")


def blocked_folder(policy: Policy, url: str) -> str:
    """The folder of the URL that the blocking rule names."""
    path = policy.path_of(url).partition("?")[0]
    return path[: path.rfind("/", 0, len(policy.winner(url).glob[0]) + 1) + 1]


def names_the_file(rule: Rule, path: str) -> bool:
    """Then an Allow for it would only cancel the rule, and it is the rule that must change."""
    file = path.partition("?")[0]
    name = file.rstrip("/").rpartition("/")[2]
    named = (run.partition("?")[0].rstrip("/").rpartition("/")[2] for run in rule.glob)
    return bool(name) and name in named


def _if_sound(policy: Policy, path: str, pattern: str) -> str | None:
    """Extra wildcards would make any Allow long enough to win, and nobody could read it."""
    blocker = policy.winner(path)
    wins = matches(to_glob(pattern), path) and len(pattern) >= blocker.length
    return pattern if wins and not names_the_file(blocker, path) else None


def allow_edit(policy: Policy, url: str, pattern: str) -> Edit:
    """Right below the blocking rule, so that it is in the same group."""
    return insert_after(policy.winner(url).line or 0, f"Allow: {pattern}")


def removal(robots: Robots, policy: Policy, rule: Rule) -> Edit:
    """A group keeps one rule, or the next group would join it."""
    line = robots.lines[(rule.line or 1) - 1]
    groups = [group for group in policy.groups if group.first_line < line.number]
    is_only_rule = len(list(groups[-1].rule_lines(policy.dialect))) == 1
    return rewrite(line, "Disallow:") if is_only_rule else delete(line)
