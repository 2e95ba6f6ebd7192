import { get } from "../app/api.js";
import { isolated } from "../ui/format.js";
import { spokenName } from "../ui/people.js";

/**
 * Returns what deleting the account would do to each club that the person organises, or "" if none.
 */
export async function handoverWarning() {
  const { clubs } = await get("me/club-handovers");
  const sentences = clubs.map(({ name, heir }) =>
    heir
      ? `${spokenName(heir)} becomes the organiser of your club ${isolated(name)}.`
      : `Your club ${isolated(name)} has no other member, and is deleted.`,
  );
  return sentences.join(" ");
}
