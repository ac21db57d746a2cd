"""What the tools take: the JSON API's requests, in which a file may also be named.

Only the keys with a description are advertised. An agent has no use for the others.
"""

import os
from typing import Annotated

from msgspec import Meta, Struct

from maycrawl.app.project import Project
from maycrawl.edit.presets import PRESETS
from maycrawl.errors import InputError
from maycrawl.gather.readers.files import as_url, require_readable
from maycrawl.gather.sources import UrlSources
from maycrawl.judge.expectations.model import Environment
from maycrawl.judge.inspection import Want
from maycrawl.site.robots_file import RobotsFile
from maycrawl.web.requests import DraftAndUrlsRequest, FileGiven, Lines, Names, Weight
from maycrawl.web.settings import MOST_URLS


def _said(description: str) -> Meta:
    return Meta(description=description)


class UnsavedFile(FileGiven, forbid_unknown_fields=True):
    text: Annotated[str | None, _said("The whole text.")] = None
    base64: Annotated[str, _said("Or else its exact bytes.")] = ""
    path: Annotated[str, _said("Where it will be saved, which says whose file it is.")] = ""


Source = str | UnsavedFile | None
Limit = Annotated[int, Meta(ge=1, le=1000, description="The most items of each list.")]
Agents = Annotated[Names, _said("Crawlers, or sets such as @search, @ai and @ai-training.")]


def file_of(project: Project, source: str | UnsavedFile) -> RobotsFile:
    if isinstance(source, str):
        if "\n" in source:
            raise InputError('A string names a file or a site. Give a text as {"text": "..."}.')
        return project.read_robots(source)
    if source.text is None and not source.base64 and source.status == 200:
        if not source.path:  # or it would pass as an empty file
            raise InputError('A file needs its "text".')
        return file_of(project, source.path)
    if source.path:
        require_readable(source.path)
    robots = source.parsed(project.catalogue)
    return RobotsFile(
        f"the draft {source.path}".strip(), robots, source.path or None, is_local=True
    )


class ToolRequest(Struct, kw_only=True, forbid_unknown_fields=True):
    """A misspelt key is refused, since it would be a check that never ran."""

    robots: Annotated[
        Source,
        _said("A file's path, a site's URL, or an unsaved draft. Default: that of maycrawl.toml."),
    ] = None
    urls: Annotated[
        tuple[str, ...], Meta(max_length=MOST_URLS, description="URLs or paths of the site.")
    ] = ()
    weights: Annotated[tuple[Weight, ...], _said("For each of `urls`, such as its clicks.")] = ()
    unit: Annotated[str, _said("What the weights count.")] = ""
    more_weights: dict[str, tuple[Weight, ...]] = {}
    matters: tuple[int, ...] = ()
    typed: Annotated[tuple[str, ...], Meta(max_length=MOST_URLS)] = ()
    url_files: Annotated[
        Lines, _said("Exports, lists or sitemap files. Default: the [evidence] of maycrawl.toml.")
    ] = ()
    site: Annotated[str, _said("Whose file it is, unless maycrawl.toml says so.")] = ""
    env: Annotated[str, _said("An [env.NAME] of maycrawl.toml.")] = ""
    limit: Limit = 10

    @property
    def place(self) -> str:
        """Where the search for maycrawl.toml starts."""
        path = self.robots.path if isinstance(self.robots, UnsavedFile) else self.robots
        return path if path and not as_url(path) else os.curdir

    def environment(self, project: Project) -> Environment:
        """An empty one if `site` names a site that the project does not."""
        known = project.config.environment(project.env) if project.env else project.config.default
        if not (self.site and known.site) or project.env:
            return known
        return project.environment_at(project.origin_named(self.site)) or Environment()

    def named_file(self, project: Project) -> RobotsFile | None:
        site = self.site and project.origin_named(self.site)
        source = self.robots or self.environment(project).robots or site
        return file_of(project, source) if source else None

    def file(self, project: Project) -> RobotsFile:
        if file := self.named_file(project):
            return file
        raise InputError('Give "robots": no maycrawl.toml in this folder names a file.')

    def evidence_given(self) -> UrlSources:
        given = DraftAndUrlsRequest(
            robots=FileGiven(),
            site=self.site,
            urls=self.urls,
            weights=self.weights,
            unit=self.unit,
            more_weights=self.more_weights,
            matters=self.matters,
            typed=self.typed,
        ).sources_if_any()
        return given._replace(lists=[*given.lists, *self.url_files])


class CheckCall(ToolRequest, kw_only=True):
    agents: Agents = ()
    only_blocked: Annotated[bool, _said("Leave out what is allowed.")] = False
    page: Annotated[int, Meta(ge=1)] = 1
    limit: Limit = 40


class DiffCall(ToolRequest, kw_only=True):
    old: Annotated[
        Source, _said("Like `robots`. Default: the project's file as last committed.")
    ] = None
    agents: Agents = ()

    def old_file(self, project: Project, new: RobotsFile) -> RobotsFile:
        """Without a commit, the saved file will do, unless that is the very one to be judged."""
        if self.old:
            return file_of(project, self.old)
        if source := self.environment(project).robots or new.path:
            saved = project.read_robots(source)
            if committed := saved.path and project.last_commit_of(saved.path):
                return committed
            if isinstance(self.robots, UnsavedFile) or saved.robots.body != new.robots.body:
                return saved
        raise InputError(f'Give "old", such as the site\'s URL: git has no commit of {new.label}.')


class FixCall(ToolRequest, kw_only=True):
    ids: Annotated[Lines, _said("Of findings. Without any, only what no crawler notices.")] = ()
    lines: Annotated[tuple[int, ...], _said("Mend only the faults on these lines.")] = ()


class GenerateCall(ToolRequest, kw_only=True):
    block: Agents = ()
    allow: Agents = ()
    signals: Annotated[Names, _said("Usage preferences, such as ai-train=no.")] = ()
    preset: Annotated[str, _said(f"For a new file: one of {', '.join(PRESETS)}.")] = ""
    disallow: Annotated[Lines, _said("For a new file: paths to block.")] = ()
    sitemaps: Annotated[Lines, _said("For a new file: the sitemaps' addresses.")] = ()


class GateCall(ToolRequest, kw_only=True):
    live: Annotated[bool, _said("After a deploy: test the live file, and compare it.")] = False


class InspectCall(ToolRequest, kw_only=True):
    robots: Annotated[
        Source, _said("A draft to judge by: a path, or an unsaved text. Default: the live file.")
    ] = None
    agents: Agents = ()
    want: Annotated[Want | None, _said("Should the URLs be found in search, or be gone?")] = None


class CrawlersCall(Struct, forbid_unknown_fields=True):
    names: Agents = ()
    limit: Limit = 20

    place = os.curdir
    env = ""
