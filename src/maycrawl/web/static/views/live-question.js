// What a page test and a crawl ask alike.
import { asFile } from "../model/draft.js";
import { withoutPasswords } from "../model/workspace.js";
import { remove, workspace } from "../model/workspaces.js";
import { bareHostOf, loadSite, loginFor } from "../sources.js";

/**
 * With nothing loaded, or for another site's address, that site's own file is loaded first. The address
 * in the field `name` and the `otherFields` then move to its workspace. Null if the site is silent.
 */
export async function liveQuestion(name, otherFields) {
  const asking = workspace();
  const url = asking.field(name).trim() || "/";
  const login = loginFor(url) ?? loginFor(asking.source.site);
  const [host, ownHost] = [url, asking.source.site].map(bareHostOf);
  if (!url.startsWith("/") && (ownHost ? host !== ownHost : asking.isBlank)) {
    const moved = [name, ...otherFields];
    if (!(await loadSite(url))) return null;
    for (const field of moved) workspace().setField(field, asking.field(field));
    const { fields, undos, list, logs } = asking.record;
    if (ownHost) asking.setField(name, "");
    else if (
      !asking.isDeleted &&
      Object.keys(fields).every((field) => moved.includes(field)) &&
      !list &&
      undos.length + logs.length === 0
    )
      remove(asking.record);
  }
  const space = workspace();
  if (withoutPasswords(url) !== url) space.setField(name, withoutPasswords(url));
  return { url, login, robots: asFile(space.draft), site: space.source.site };
}
